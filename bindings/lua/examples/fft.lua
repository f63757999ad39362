-- Finds two tones with a real FFT, filters one out, and transforms back.

local ins = require("insight")

-- One second of samples, so that the bins are 1 Hz apart. The length need not be a power of two.
local RATE = 1000

local function distance(spectrum, signal)
  return (spectrum:irfft() - signal):abs():max()
end

local function analyse(device)
  print("On " .. device .. " (" .. device.name .. ")")
  local t = ins.arange { RATE, dtype = "float32", device = device } / RATE
  local low = ins.sin(2 * math.pi * 50 * t)
  local x = low + 0.5 * ins.sin(2 * math.pi * 120 * t)

  local spectrum = ins.fft.rfft(x)
  print(("%d samples give %d bins, with these tones:"):format(RATE, #spectrum))
  for bin, amplitude in ipairs((spectrum:abs() * (2 / RATE)):totable()) do
    if amplitude > 0.01 then
      print(("%6d Hz, amplitude %.4f"):format(bin - 1, amplitude))
    end
  end

  print(("The inverse is within %.1e of the signal"):format(distance(spectrum, x)))
  spectrum["101:"] = 0
  print(("Cut off at 100 Hz, it is within %.1e of the low tone"):format(distance(spectrum, low)))
end

analyse(ins.get_device())

if ins.has_device("gpu") then
  print()
  analyse(ins.get_device("gpu"))
end
