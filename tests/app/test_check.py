import json
from pathlib import Path

import pytest

GALLERY = Path(__file__).parents[2] / "resources" / "gallery"


def verdict(faltung, flags, status):
    return json.loads(faltung("check", *flags.split(), "--json", status=status).stdout)


def errors(result):
    return {f["kind"] for f in result["findings"] if f["severity"] == "error"}


@pytest.mark.parametrize(
    ("flags", "kinds", "needed"),
    [
        (
            "--type R2C --n 6,4 --in-place --in-bytes 128 --data-pitch 4",
            {"buffer-too-small", "missing-padding"},
            (144, 144),
        ),
        (
            "--type R2C --n 52,52,52 --in-place --in-bytes 562432 --data-pitch 52",
            {"buffer-too-small", "missing-padding"},
            (584064, 584064),
        ),
        (
            "--type R2C --n 32,32 --in-place --in-bytes 8192 --data-pitch 32",
            {"missing-padding"},
            (4352, 4352),
        ),
        (
            "--type D2Z --n 4,4 --batch 8 --inembed 4,4 --onembed 4,4 --out-bytes 1536 --read-pitch 3",
            {"buffer-too-small", "read-pitch"},
            (1024, 2032),
        ),
        ("--type R2C --n 5,4 --data-shape 4,5", {"swapped-dimensions"}, (80, 120)),
        ("--type C2R --n 5,4 --data-shape 4,5", {"swapped-dimensions"}, (120, 80)),
        (
            "--type R2C --n 16 --batch 4 --in-place --inembed 16 --onembed 9 --idist 16 --odist 9",
            {"missing-padding"},
            (288, 288),
        ),
        ("--type R2C --n 16 --batch 4 --in-place --data-dist 16", {"missing-padding"}, (288, 288)),
        ("--type R2C --n 4,6 --data-shape 4,6 --data-order F", {"column-major"}, (96, 128)),
        ("--type R2C --n 16 --batch 16 --idist 16 --odist 16", {"ignored-stride"}, (1024, 1152)),
        ("--type R2C --n 16 --inembed 16", {"invalid-plan"}, (64, 72)),
        ("--type R2C --n 16 --inembed 16 --onembed 9 --idist 0", {"invalid-plan"}, (64, 72)),
        ("--type R2C --n 6,8 --data-shape 8", {"wrong-rank"}, (192, 240)),
        ("--type R2C --n 16 --batch 2 --data-shape 8", {"plan-length"}, (128, 144)),
        ("--type C2R --n 5 --data-shape 4", {"plan-length"}, (24, 20)),
        ("--type C2C --n 4,4 --data-pitch 64", {"row-pitch"}, (128, 128)),
        (
            "--type D2Z --n 4 --batch 4 --inembed 4 --onembed 3 --istride 4 --idist 1 --ostride 3 --odist 1",
            {"overlap"},
            (128, 160),
        ),
        ("--type R2C --n 4,8 --inembed 4,8 --onembed 4,4", {"overlap"}, (128, 136)),
        ("--type D2Z --n 100 --in-offset 8", {"misaligned"}, (808, 816)),
        ("--type R2C --n 8 --data-type f64", {"precision-mismatch"}, (32, 40)),
        ("--type R2C --n 6,4 --data-shape 4,6 --data-order F --data-pitch 4", set(), (96, 144)),
        ("--type C2C --n 4,4 --inembed 0,64 --onembed 4,4 --data-pitch 64", set(), (1568, 128)),
        ("--type Z2Z --n 65536,65536,1024 --batch 64", set(), (2**52, 2**52)),
    ],
)
def test_plan_flags(faltung, flags, kinds, needed):
    result = verdict(faltung, flags, 1 if kinds else 0)
    assert errors(result) == kinds
    assert (result["in_bytes_needed"], result["out_bytes_needed"]) == needed
    assert all(f["message"] and f["fix"] for f in result["findings"])


def test_a_verdict_says_what_was_left_out(faltung):
    assert "Not checked" in faltung("check", "--type", "R2C", "--n", "4,5").stdout
    whole = "--in-bytes 80 --out-bytes 96 --data-shape 4,5 --data-type f32 --data-pitch 5 --read-pitch 3"
    assert verdict(faltung, f"--type R2C --n 4,5 {whole}", 0)["unchecked"] == []


def test_a_set_up(faltung):
    text = faltung("check", GALLERY / "c-a-nan-after-every-third-bin.json", status=1).stdout
    assert "up to byte 2032" in text
    assert "onembed {4, 3}, ostride 1, odist 12" in text


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--type R2C --n 4,0", "--n"),
        ("--type R2C --n -4", "--n"),
        ("--type R2C --n 99999999999999999999999", "--n"),
        ("--type R2C --n 4000000000,4000000000", "n times batch"),
        ("--type R2C --n 1,2,3,4", "n has 4 axes"),
        ("--type R2C --n 4 --batch 0", "--batch"),
        ("--type R2C --n 4 --in-bytes -1", "--in-bytes"),
        ("--type R2C --n 4 --inembed 4 --onembed 3 --istride 0", "istride"),
        ("--type R2R --n 4", "--type"),
        ("--n 4", "--type"),
        ("--type R2C --n 4 --in-place --in-bytes 24 --out-bytes 32", "--out-bytes"),
        ("missing.json", "missing.json"),
        ("missing.json --n 4", "not both"),
    ],
)
def test_bad_input_is_named(faltung, flags, named):
    assert named in faltung("check", *flags.split(), status=2).stderr


def test_broken_json_names_the_field(faltung, tmp_path):
    (tmp_path / "plan.json").write_text('{"faltungSetup": 1, "plans": [{"n": [4,, 5]}]}')
    message = faltung("check", "plan.json", status=2).stderr
    assert "plan.json" in message
    assert "field n" in message
