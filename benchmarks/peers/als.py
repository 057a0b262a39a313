"""python -m benchmarks.peers.als MATRIX MODEL: fits implicit's ALS at its defaults."""

import sys

from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse

if __name__ == "__main__":
    model = AlternatingLeastSquares(num_threads=1, random_state=0)
    model.fit(sparse.load_npz(sys.argv[1]), show_progress=False)
    model.save(sys.argv[2])
