// The kernels on working matrices of the type `S`.

template void kernels::for_entries(index_t, index_t, const copy_entries<S, S>&) const;
template void kernels::for_entries(index_t, index_t, const fill_diagonal<S>&) const;
template void kernels::for_entries(index_t, index_t, const make_hermitian<S>&) const;
template void kernels::for_items(index_t, const move_blocks<S>&) const;

template void kernels::for_items(index_t, const choose_pivot<S>&) const;
template void kernels::for_items(index_t, const downdate_norms<S>&) const;
template void kernels::for_items(index_t, const find_small_angles<S>&) const;
template void kernels::for_items(index_t, const join_reflectors<S>&) const;
template void kernels::for_items(index_t, const make_reflector<S>&) const;
template void kernels::for_items(index_t, const measure_columns<S>&) const;
template void kernels::for_items(index_t, const symmetrize_update<S>&) const;

template void kernels::product(const operand<S>&, const operand<S>&, const matrix_ref<S>&,
                               const blend&) const;
template void kernels::vector_products(const vector_product<S>&, const vector_product<S>&) const;
template void kernels::hermitian_product(const matrix_ref<const S>&, const S*, S*) const;
template void kernels::inner_products(const matrix_ref<const S>&, const matrix_ref<S>&) const;
template void kernels::sweep_column_pairs(const matrix_ref<S>&, const block_step<S>&,
                                          const rotation_threshold<double>&) const;
template void kernels::sweep_pairs(const block_step<S>&, const rotation_threshold<double>&) const;
template void kernels::turn_pairs(const matrix_ref<S>&, const block_step<S>&, pair_side) const;
