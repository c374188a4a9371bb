"""CMACE and MACE."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import paraxis


@pytest.mark.parametrize("name", ["CMACE", "MACE"])
def test_a_filter_for_each_class(place, faces, name):
    images, names = faces
    bank = getattr(paraxis, name)(white_noise=0.1, device=place.device).fit(place.put(images[:9]), names[:9])
    assert_array_equal(bank.predict(place.put(images[9:])), names[9:])
    scores = place.get(bank.class_scores(place.put(images[:9])))
    assert_allclose(scores[np.arange(9), np.arange(9) % 3], 1)
    assert_allclose(place.get(bank.score_samples(place.put(images[:9]))), scores.max(axis=1))
    # The model follows its probes to the host.
    assert_allclose(
        bank.set_params(device=None).decision_function(images[:9].reshape(9, -1)), scores, atol=1e-9
    )


def test_mace_is_the_textbooks_filter(place, faces):
    images = faces[0].astype(float)
    spectra = np.fft.fft2(images[:4]).reshape(4, -1).T
    whitened = spectra / (abs(spectra) ** 2).mean(axis=1, keepdims=True)
    targets = np.array([1, 0, 0, 1.0])
    spectrum = whitened @ np.linalg.solve(spectra.conj().T @ whitened, targets)
    expected = (np.fft.fft2(images).reshape(12, -1).conj() @ spectrum).real
    one = paraxis.MACE(device=place.device).fit(place.put(images[:4]), targets=targets)
    assert_allclose(place.get(one.score_samples(place.put(images))), expected, atol=1e-8)


def test_images_of_another_shape_are_refused(faces):
    one = paraxis.CMACE().fit(faces[0])
    with pytest.raises(ValueError, match=r"\(10, 8\).*\(8, 10\)"):
        one.score_samples(faces[0].swapaxes(1, 2))
    with pytest.raises(ValueError, match="without classes"):
        one.predict(faces[0])
