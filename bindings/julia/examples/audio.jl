# Takes the hum out of a recording and resamples it, a block at a time.
#
# The arguments are a WAV or FLAC file to read, by default a made-up one, and one to write.

using Insight, Printf
using Insight: fft, io, signal

const ORDER, CUTOFF, RATE = 6, 120, 16_000
# The made-up recording's parts, in Hz. At 16 kHz the whistle must go, not fold down.
const PARTS = (hum = 50, tone = 440, whistle = 15_000)

"Two seconds of a hum, a tone and a whistle, louder on the left."
function make_up(path)
    rate = 44_100
    sound(t) = 0.2sinpi(2PARTS.hum * t) + 0.5sinpi(2PARTS.tone * t) + 0.1sinpi(2PARTS.whistle * t)
    x = sound.(Insight.arange(2rate) / rate)
    io.write_audio(path, [x x / 2], rate)
    return path
end

"Hands the result to `take` in blocks. Each stream keeps what it needs of the block before."
function clean(take, reader, sos)
    highpass = signal.SosStream(sos; axis = 1)
    resampler = signal.ResampleStream(RATE, reader.rate(); axis = 1)
    frames, samples, energy = 0, 0, 0.0
    function emit(block)
        take(block)
        frames += size(block, 1)
        samples += length(block)
        energy += sum(abs2, block)
    end
    for block in reader
        block = InsightArray{eltype(sos)}(block; device = Insight.device(sos))
        emit(resampler.push(highpass.push(block)))
    end
    reader.position() > 1 || error("the recording has no samples")
    emit(resampler.finish())
    @printf "The result has %d frames, with RMS %.6f\n" frames √(energy / samples)
end

"Of one frequency, in the last second of the left channel."
function amplitude((; samples, rate), hertz)
    return 2abs(fft.fft(samples[end-rate+1:end, 1])[hertz%rate+1]) / rate
end

function check(source, output, sos)
    before, after = io.read_audio(source), io.read_audio(output)
    @printf "\n%-20s%8s%8s\n" "amplitude" "before" "after"
    for (name, hertz) in pairs(PARTS)
        levels = amplitude.((before, after), hertz)
        @printf "%-8s%6d Hz   %8.4f%8.4f\n" name hertz levels...
    end

    filtered = signal.sosfilt(sos, before.samples; axis = 1)
    whole = signal.resample_poly(filtered, after.rate, before.rate; axis = 1)
    miss = maximum(abs, whole - after.samples)
    miss <= 2^-15 || error("the blocks differ from the whole by $miss")
    println("Block by block, it is within a 16-bit step of the same done all at once")
end

somewhere() = joinpath(mktempdir(; prefix = "insight-", cleanup = false), "audio.wav")

function main(file = nothing, output = somewhere())
    source = file === nothing ? make_up(joinpath(mktempdir(), "made-up.wav")) : file
    io.AudioReader(source) do reader
        println("$(basename(source)): $(reader.channels()) channel(s) at $(reader.rate()) Hz")
        println("Cutting what is below $CUTOFF Hz, and resampling to $RATE Hz")
        sos = signal.butter(ORDER, CUTOFF, :highpass; output = :sos, fs = reader.rate())
        io.AudioWriter(output, RATE, reader.channels()) do writer
            clean(writer.write, reader, sos)
        end
        println("Wrote $output")
        file === nothing && check(source, output, sos)

        # A pipe cannot be read twice.
        if Insight.has_device(:gpu) && isfile(source)
            gpu = Insight.get_device(:gpu)
            println("\nOn $gpu ($(gpu.name)), in single precision")
            reader.seek(1)
            clean(Returns(nothing), reader, InsightArray{Float32}(sos; device = gpu))
        end
    end
end

main(ARGS...)
