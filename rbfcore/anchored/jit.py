"""How the kernels are compiled."""

from rbfcore.jit import compiled

# Sums may be reordered, so that they vectorise, but a NaN in the picture must stay a NaN.
# Without inlining, a kernel loaded from the cache would reorder them otherwise than when it was
# compiled, and the first run after installing would differ from all later ones.
kernel = compiled(
    forceinline=True,
    error_model="numpy",
    fastmath={"reassoc", "contract", "arcp", "nsz", "afn"},
)
