#pragma once

/// The fixed parts of a generated script.
namespace faltung::code::python {

inline constexpr const char* fold = R"py(

def fold(values, first, size):
    """Lays an array into one of `size`, from index `first` on, wrapping around."""
    places = [(f + np.arange(n)) % s for f, n, s in zip(first, values.shape, size)]
    folded = np.zeros(size, values.dtype)
    np.add.at(folded, np.ix_(*places), values)
    return folded
)py";

inline constexpr const char* propagateGaps = R"py(

# An output is NaN where the kernel's rectangle covers a gap.
gaps = ~np.isfinite(x)
y = convolve(np.where(gaps, 0, x), h)
y[convolve(gaps.astype(float), np.ones(h.shape)) > 0.5] = np.nan
)py";

inline constexpr const char* interpolateGaps = R"py(

# Normalised convolution: the weight that falls on gaps is made up for.
gaps = ~np.isfinite(x)
h = h.astype(float)
total = h.sum(axes, keepdims=True)
left = total - convolve(gaps.astype(float), h)
left[abs(left) < 1e-10 * abs(h).sum(axes, keepdims=True)] = np.nan
y = (convolve(np.where(gaps, 0, x).astype(float), h) * total / left).astype(x.dtype)
)py";

inline constexpr const char* richardsonLucy = R"py(

def restore(x, h):
    known = np.isfinite(x)
    lift = max(0, -x[known].min())  # The method takes no negative values.
    data = np.where(known, x + lift, 0)
    floor = max(np.finfo(x.dtype).eps * data.max(), np.finfo(x.dtype).tiny)
    gain = h.sum()
    weights = seen(known.astype(x.dtype), h)
    safe = np.maximum(weights, 0.01 * gain)
    estimate = np.full(weights.shape, data[known].mean() / gain)
    for _ in range(iterations):
        ratio = data / np.maximum(blur(estimate, h), floor)
        estimate *= np.maximum(spread(ratio, h) + (safe - weights), 0) / safe
    return estimate[inside] - lift / gain
)py";

inline constexpr const char* openBlur = R"py(

def blur(estimate, h):
    """The estimate reaches past the signal as far as the kernel does."""
    return signal.fftconvolve(estimate, h, "valid")


def spread(ratio, h):
    return signal.fftconvolve(ratio, np.flip(h), "full")


seen = spread
inside = tuple(slice(a, a + n) for (a, _), n in zip(margins, shape))
)py";

inline constexpr const char* closedBlur = R"py(

def blur(estimate, h):
    return signal.fftconvolve(np.pad(estimate, margins, border), h, "valid")


def spread(ratio, h):
    return signal.fftconvolve(np.pad(ratio, np.flip(margins, 1), border), np.flip(h), "valid")


def seen(known, h):
    return h.sum() - spread(1 - known, h)


inside = ...
)py";

inline constexpr const char* wiener = R"py(

def spectra(h, size, balance):
    """The kernel's spectrum, and the penalty on roughness, which is the Laplacian's power."""
    grid = np.meshgrid(*map(fft.fftfreq, size[:-1]), fft.rfftfreq(size[-1]), indexing="ij")
    laplacian = sum(4 * np.sin(np.pi * f) ** 2 for f in grid)
    return fft.rfftn(fold(h, [-s for s in start], size)), np.maximum(balance * laplacian**2, 1e-300)


def bridge(line):
    known = np.flatnonzero(np.isfinite(line))
    return np.interp(np.arange(len(line)), known, line[known], period=len(line)) if len(known) else line


def complete(values, unknown, h):
    """Moves the unknown samples towards the least misfit, by conjugate gradients."""
    H, penalty = spectra(h, values.shape, completion_balance * abs(h).sum() ** 2)

    def misfit(v):
        return unknown * fft.irfftn(fft.rfftn(v) * penalty / (abs(H) ** 2 + penalty), v.shape)

    direction = gradient = misfit(values)
    first = slope = np.vdot(gradient, gradient)
    for _ in range(completion_steps):
        if slope <= 1e-10 * first:
            break
        image = misfit(direction)
        stride = slope / np.vdot(direction, image)
        values, gradient = values - stride * direction, gradient - stride * image
        before, slope = slope, np.vdot(gradient, gradient)
        direction = gradient + slope / before * direction
    return values


def complete_slab(padded, unknown, h, axis, first, thickness, seam):
    """Completes one axis's padding from the samples near it, with a seam where their ends meet."""
    places = np.arange(first, first + thickness) % size[axis]
    values = padded.take(places, axis)
    np.moveaxis(values, axis, 0)[:seam] = np.nan
    free = unknown.take(places, axis) | np.isnan(values)
    values = complete(np.apply_along_axis(bridge, axis, values), free, h)
    np.moveaxis(padded, axis, 0)[shape[axis] :] = np.moveaxis(values, axis, 0)[places >= shape[axis]]


def restore(x, h):
    padded = np.pad(x, [(0, s - n) for s, n in zip(size, shape)], constant_values=outside)
    unknown = ~np.isfinite(padded)
    if unknown.any():
        for axis in reversed(range(x.ndim)):
            padded = np.apply_along_axis(bridge, axis, padded)
        if not slabs or not np.isfinite(x).all():
            padded = complete(padded, unknown, h)
        else:
            for slab in slabs:
                complete_slab(padded, unknown, h, *slab)
    H, penalty = spectra(h, size, balance)
    estimate = fft.irfftn(fft.rfftn(padded) * H.conj() / (abs(H) ** 2 + penalty), size)
    return estimate[tuple(map(slice, shape))]
)py";

inline constexpr const char* eachPlane = R"py(

# Frames and channels are restored one by one.
planes = x.reshape(frames, *shape, -1)
kernels = h.reshape(*h.shape[: len(shape)], -1)
y = np.full_like(planes, np.nan)
for frame, channel in np.ndindex(frames, planes.shape[-1]):
    if np.isfinite(plane := planes[frame, ..., channel]).any():
        y[frame, ..., channel] = restore(plane, kernels[..., channel % kernels.shape[-1]])
y = y.reshape(x.shape)
)py";

} // namespace faltung::code::python
