"""`faltung check` on C and CUDA text. tests/core/source holds the styles of code."""

import json

SNIPPET = """\
#define NX 32
cufftComplex *spectrum;
cudaMalloc(&spectrum, NX * (NY / 2) * sizeof(cufftComplex));
CHECK(cufftPlan2d(&plan, NX, NY, CUFFT_R2C));
CHECK(cufftExecR2C(plan, image, spectrum));
"""


def test_a_finding_cites_its_line_and_gives_the_replacement(faltung, tmp_path):
    (tmp_path / "fft.cu").write_text(SNIPPET)
    verdict = json.loads(faltung("check", "fft.cu", "-D", "NY=64", "--json", status=1).stdout)
    (finding,) = verdict["findings"]
    (line,) = finding["lines"]
    assert (finding["kind"], line["line"]) == ("buffer-too-small", 3)
    assert verdict["out_bytes_needed"] == 32 * 33 * 8

    (tmp_path / "fft.cu").write_text(SNIPPET.replace(line["text"], line["replacement"]))
    assert "the size of 'image'" in faltung("check", "fft.cu", "-D", "NY=64").stdout


def test_a_missing_symbol_is_asked_for(faltung, tmp_path):
    (tmp_path / "fft.cu").write_text(SNIPPET)
    assert "-D 'NY=256'" in faltung("check", "fft.cu", status=2).stderr


def test_the_code_is_never_run(faltung, tmp_path):
    (tmp_path / "fft.cu").write_text('int main() { system("touch ran"); cufftPlan1d(&p, 8, CUFFT_C2C, 1); }')
    faltung("check", "fft.cu")
    assert not (tmp_path / "ran").exists()
