# Finds two tones with a real FFT, filters one out, and transforms back.

using Insight, Printf
using Insight.fft: irfft, rfft

# One second of samples, so that the bins are 1 Hz apart. The length need not be a power of two.
const RATE = 1000

distance(spectrum, signal) = maximum(abs, irfft(spectrum) - signal)

function analyse(device)
    println("On $device ($(device.name))")
    t = Insight.arange(RATE; dtype = Float32, device) / RATE
    low = sinpi.(2 * 50t)
    x = low + sinpi.(2 * 120t) / 2

    spectrum = rfft(x)
    amplitudes = 2 * abs.(spectrum) / RATE
    println("$RATE samples give $(length(spectrum)) bins, with these tones:")
    for bin in findall(>(0.01f0), amplitudes)
        @printf "%6d Hz, amplitude %.4f\n" bin - 1 amplitudes[bin]
    end

    @printf "The inverse is within %.1e of the signal\n" distance(spectrum, x)
    spectrum[101:end] .= 0
    @printf "Cut off at 100 Hz, it is within %.1e of the low tone\n" distance(spectrum, low)
end

analyse(Insight.get_device())

if Insight.has_device(:gpu)
    println()
    analyse(Insight.get_device(:gpu))
end
