"""Grays a large photo, on the GPU if there is one: gray.py INPUT OUTPUT"""

import os
import sys
from pathlib import Path

# OpenCV reads this as it loads, and would refuse a photo of more than a gigapixel.
os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(2**40))

import cv2
import oclfilters


def main(source: str, target: str) -> None:
    photo = cv2.imread(source)  # upright, and 8-bit BGR whatever the file holds
    if photo is None:
        sys.exit(f"cannot read {source}: it is missing or not an image")
    if not cv2.haveImageWriter(target):
        sys.exit(f"cannot write {target}: end the name in .png or .jpg")

    gray = oclfilters.toGray(oclfilters.UMat(photo))  # the array itself would run on the CPU
    print("Ran on", oclfilters.lastRun().device)

    # Encoding in memory, because imwrite does not notice every failure to write.
    _, encoded = cv2.imencode(Path(target).suffix, gray.get())
    try:
        Path(target).write_bytes(encoded)
    except OSError as error:
        sys.exit(f"cannot write {target}: {error.strerror}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
