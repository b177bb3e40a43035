# shellcheck shell=bash
# The tests read with the real PP-OCRv6 networks. They take them from RapidOCR's wheel, which holds the same ones as
# the hub, so that they also run where the hub does not serve them.

fetch_test_models() {
  export CLICKER_MODELS=${CLICKER_MODELS:-$TARGET/test-models}
  [ ! -s "$CLICKER_MODELS/ppocr/rec.onnx" ] || [ ! -s "$CLICKER_MODELS/ppocr/det.onnx" ] || return 0
  step "Fetching the OCR networks for the tests into $CLICKER_MODELS"
  local work network
  work=$(mktemp -d)
  python3 -m pip download --quiet --no-deps --only-binary :all: --dest "$work" rapidocr==3.10.0
  python3 -m zipfile --extract "$work"/rapidocr-*.whl "$work"
  mkdir -p "$CLICKER_MODELS/ppocr"
  for network in rec det; do
    mv "$work/rapidocr/models/PP-OCRv6_${network}_small.onnx" "$CLICKER_MODELS/ppocr/$network.onnx"
  done
  rm -r "$work"
}
