find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)

add_library(paraxis_io STATIC
  $<TARGET_OBJECTS:paraxis_saved_models>
  arff.cpp
  arff_header.cpp
  arff_line.cpp
  bmp.cpp
  body.cpp
  byte_input.cpp
  bytes.cpp
  cell.cpp
  column_kinds.cpp
  column_sums.cpp
  decimal_mark.cpp
  decode.cpp
  delimited.cpp
  dialect.cpp
  distinct.cpp
  exif.cpp
  formats.cpp
  image.cpp
  jpeg.cpp
  layout.cpp
  mapping_guard.cpp
  matrix_market.cpp
  matrix_market_header.cpp
  message.cpp
  model_path.cpp
  netpbm.cpp
  npy.cpp
  npy_reader.cpp
  npz.cpp
  numeric_header.cpp
  pieces.cpp
  plain_rows.cpp
  png.cpp
  read.cpp
  records.cpp
  row_store.cpp
  subset.cpp
  summary_labels.cpp
  table.cpp
  table_reader.cpp
  text_file.cpp
  text_reader.cpp
  text_rows.cpp
  text_window.cpp
  totals.cpp
  transpose.cpp
  unpacker.cpp
  vecs.cpp
  vecs_reader.cpp
  write.cpp
  zip_archive.cpp)
add_library(paraxis::io ALIAS paraxis_io)
set_target_properties(paraxis_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON)
# Otherwise GCC inlines no function of position-independent code that a shared library could replace.
target_compile_options(paraxis_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

target_include_directories(paraxis_io PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(paraxis_io INTERFACE paraxis::paraxis
  PRIVATE Boost::iostreams csv::csv JPEG::JPEG PNG::PNG zip::zip ZLIB::ZLIB Threads::Threads)
if(NOT Iconv_IS_BUILT_IN)
  target_link_libraries(paraxis_io PRIVATE Iconv::Iconv)
endif()
paraxis_warnings(paraxis_io)
