# Finds targets in the noisy echoes of a pulse-Doppler radar.
#
# An argument is a cell's chance of a false alarm, by default 1e-8.

using Insight, Printf, Statistics
using Insight: fft, signal

const PULSES, SAMPLES, CHIRP = 64, 512, 64
# Samples are taken at 10 MHz, and pulses of 3 cm waves are sent at 10 kHz.
const METRES_PER_SAMPLE = 3.0f8 / (2 * 10.0f6)
const SPEED_PER_BIN = 0.03f0 * 10.0f3 / 2PULSES
# The chirp's bandwidth, as a share of the sample rate.
const SWEEP = 0.8f0

# Speeds are towards the radar. No echo is stronger than the noise that it arrives in.
const PLANTED = [
    (metres = 1230, speed = 31, decibels = -3),
    (metres = 2480, speed = -47, decibels = -9),
    (metres = 3610, speed = 12, decibels = 0),
    (metres = 4090, speed = 54, decibels = -11),
    (metres = 5320, speed = -19, decibels = -6),
    (metres = 6400, speed = -58, decibels = -12),
]

"The pulse, some number of samples after its start."
chirp(n) = ifelse((0 <= n) & (n < CHIRP), cispi(SWEEP / CHIRP * (n - CHIRP ÷ 2)^2), 0)

"What is received after each pulse, and the pulse."
function simulate()
    n, pulse = Insight.arange(SAMPLES; dtype = Float32), Insight.arange(PULSES; dtype = Float32)
    noise = Insight.random.default_rng(1).normal(0, √0.5, (2, PULSES, SAMPLES); dtype = Float32)
    echoes = complex.(noise[1, :, :], noise[2, :, :])
    for (; metres, speed, decibels) in PLANTED
        doppler = cispi.(2speed / SPEED_PER_BIN / PULSES .* pulse)
        echoes .+= exp10(decibels / 20.0f0) .* doppler .* chirp.(n' .- metres / METRES_PER_SAMPLE)
    end
    sent = chirp.(n[1:CHIRP])
    Insight.eval(echoes, sent)
    return echoes, sent
end

"One frame: the power at each speed and range, and the cells that stand out."
function process(echoes, sent, pfa)
    ranges = signal.pulse_compression(echoes, sent; window = :hamming)
    power = abs2.(fft.fftshift(signal.pulse_doppler(ranges, :hann); axes = 1))
    (; detections) = signal.ca_cfar(power, (3, 4), (6, 12), pfa)
    Insight.eval(power, detections)
    return power, detections
end

"Lists the targets, which must be the planted ones."
function search(echoes, sent, pfa)
    device = Insight.device(echoes)
    println("On $device ($(device.name))")
    power, detections = process(echoes, sent, pfa)
    frames, seconds = 0, 0.0
    while seconds < 0.25
        seconds += @elapsed process(echoes, sent, pfa)
        frames += 1
    end
    @printf("A frame of %d pulses x %d samples took %.2f ms: %.1f frames per second\n",
            PULSES, SAMPLES, 1000seconds / frames, frames / seconds)

    # A target lights a few cells, and is at the brightest.
    nearby = Insight.sliding_window_view(Insight.stencil.pad(power, 1), (3, 3))
    peaks = findall(detections .& (power .== Insight.max(nearby; axis = (3, 4))))
    noise = mean(ifelse.(detections, 0, power))
    length(peaks) == length(PLANTED) ||
        error("$(length(peaks)) targets were found, not $(length(PLANTED))")
    println("range (m)  planted  speed (m/s)  planted  over noise (dB)")
    for (cell, planted) in zip(peaks, PLANTED)
        metres = (cell[2] - 1) * METRES_PER_SAMPLE
        speed = (cell[1] - 1 - PULSES ÷ 2) * SPEED_PER_BIN
        decibels = 10log10(power[cell] / noise)
        @printf "%9.0f%9.0f%13.1f%9.1f%17.3f\n" metres planted.metres speed planted.speed decibels
        if abs(metres - planted.metres) > METRES_PER_SAMPLE ||
           abs(speed - planted.speed) > SPEED_PER_BIN
            error("the target at $(planted.metres) m was missed")
        end
    end
    println("All $(length(peaks)) targets are within a cell, and there is no false alarm")
end

function main(pfa = "1e-8")
    echoes, sent = simulate()
    search(echoes, sent, parse(Float64, pfa))

    if Insight.has_device(:gpu)
        println()
        search(InsightArray.((echoes, sent); device = :gpu)..., parse(Float64, pfa))
    end
end

main(ARGS...)
