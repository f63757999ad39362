-- Takes the hum out of a recording and resamples it, a block at a time.
--
-- The arguments are a WAV or FLAC file, and one to write. With none, it makes up a recording.

local ins = require("insight")
local signal = ins.signal

local ORDER, CUTOFF, RATE = 6, 120, 16000
-- The made-up recording's parts, in Hz. At 16 kHz the whistle must go, not fold down.
local HUM, TONE, WHISTLE = 50, 440, 15000

local temporaries = {}

local function temporary()
  local name = os.tmpname()
  table.insert(temporaries, name)
  table.insert(temporaries, name .. ".wav")
  return name .. ".wav"
end

-- Two seconds of a hum, a tone and a whistle, louder on the left.
local function make_up()
  local path, rate = temporary(), 44100
  local phase = 2 * math.pi / rate * ins.arange(2 * rate)
  local x = 0.2 * ins.sin(HUM * phase) + 0.5 * ins.sin(TONE * phase)
  x = x + 0.1 * ins.sin(WHISTLE * phase)
  ins.io.write_audio(path, ins.stack({ x, x / 2 }, 2), rate)
  return path
end

-- Each stream keeps what it needs of the block before.
local function clean(reader, sos, writer)
  local frames, samples, energy = 0, 0, 0
  local function take(block)
    if writer then
      writer:write(block)
    end
    frames, samples, energy = frames + #block, samples + block.size, energy + (block * block):sum()
  end

  local highpass = signal.SosStream { sos, axis = 1 }
  local resampler = signal.ResampleStream { RATE, reader:rate(), axis = 1 }
  for block in reader do
    take(resampler:push(highpass:push(block:astype { sos.dtype, device = sos.device })))
  end
  assert(reader:position() > 1, "the recording has no samples")
  take(resampler:finish())
  print(("The result has %d frames, with RMS %.6f"):format(frames, math.sqrt(energy / samples)))
end

-- Of one frequency, in the last second of the left channel.
local function amplitude(audio, hertz)
  local spectrum = audio.samples[{ ins.slice(-audio.rate), 1 }]:fft()
  return 2 * spectrum[hertz % audio.rate + 1]:abs() / audio.rate
end

local function check(source, output, sos)
  local before, after = ins.io.read_audio(source), ins.io.read_audio(output)
  print(("\n%-20s%8s%8s"):format("amplitude", "before", "after"))
  for _, part in ipairs({ { "hum", HUM }, { "tone", TONE }, { "whistle", WHISTLE } }) do
    local name, hertz = part[1], part[2]
    local line = "%-8s%6d Hz   %8.4f%8.4f"
    print(line:format(name, hertz, amplitude(before, hertz), amplitude(after, hertz)))
  end

  local filtered = signal.sosfilt { sos, before.samples, axis = 1 }
  local whole = filtered:resample_poly { after.rate, before.rate, axis = 1 }
  local distance = (whole - after.samples):abs():max()
  assert(distance <= 2 ^ -15, "the blocks differ from the whole by " .. distance)
  print("Block by block, it is within a 16-bit step of the same done all at once")
end

local source = arg[1] or make_up()
local output = arg[2] or temporary()
local reader = ins.io.AudioReader(source)
print(("%d channel(s) at %d Hz"):format(reader:channels(), reader:rate()))
print(("Cutting what is below %d Hz, and resampling to %d Hz"):format(CUTOFF, RATE))
local sos = signal.butter { ORDER, CUTOFF, "highpass", output = "sos", fs = reader:rate() }

local writer = ins.io.AudioWriter(output, RATE, reader:channels())
clean(reader, sos, writer)
writer:close()
if arg[2] then
  print("Wrote " .. output)
elseif not arg[1] then
  check(source, output, sos)
end

-- A pipe cannot be read twice.
if ins.has_device("gpu") and pcall(reader.seek, reader, 1) then
  local gpu = ins.get_device("gpu")
  print("\nOn " .. gpu .. " (" .. gpu.name .. "), in single precision")
  clean(reader, sos:astype { "float32", device = gpu })
end

reader:close()
for _, path in ipairs(temporaries) do
  os.remove(path)
end
