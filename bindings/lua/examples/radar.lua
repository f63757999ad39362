-- Finds targets in the noisy echoes of a pulse-Doppler radar.
--
-- An argument is a cell's chance of a false alarm, by default 1e-8.

local ins = require("insight")
local signal = ins.signal

local PULSES, SAMPLES, CHIRP = 64, 512, 64
-- Samples are taken at 10 MHz, and pulses of 3 cm waves are sent at 10 kHz.
local METRES_PER_SAMPLE = 3e8 / (2 * 10e6)
local SPEED_PER_BIN = 0.03 * 10e3 / (2 * PULSES)
-- The chirp's bandwidth, as a share of the sample rate.
local SWEEP = 0.8
local PFA = assert(tonumber(arg[1] or 1e-8), "the chance of a false alarm must be a number")

-- Speeds are towards the radar. No echo is stronger than the noise that it arrives in.
local PLANTED = {
  { metres = 1230, speed = 31, decibels = -3 },
  { metres = 2480, speed = -47, decibels = -9 },
  { metres = 3610, speed = 12, decibels = 0 },
  { metres = 4090, speed = 54, decibels = -11 },
  { metres = 5320, speed = -19, decibels = -6 },
  { metres = 6400, speed = -58, decibels = -12 },
}

-- The pulse, at some numbers of samples after its start.
local function chirp(n)
  local wave = ins.exp(ins.i * math.pi * SWEEP / CHIRP * (n - CHIRP / 2) ^ 2)
  return ins.where(n:ge(0):logical_and(n:lt(CHIRP)), wave, 0)
end

-- What is received after each pulse, and the pulse.
local function simulate()
  local n = ins.arange { SAMPLES, dtype = "float32" }
  local pulse = ins.arange { PULSES, dtype = "float32" }:expand_dims(2)
  local rng = ins.random.default_rng(1)
  local noise = rng:normal { 0, math.sqrt(0.5), { 2, PULSES, SAMPLES }, dtype = "float32" }
  local echoes = noise[1] + ins.i * noise[2]
  for _, target in ipairs(PLANTED) do
    local doppler = ins.exp(2 * ins.i * math.pi * target.speed / SPEED_PER_BIN / PULSES * pulse)
    local delayed = chirp(n - target.metres / METRES_PER_SAMPLE)
    echoes = echoes + 10 ^ (target.decibels / 20) * doppler * delayed
  end
  local sent = chirp(n[ins.slice(1, CHIRP)])
  ins.eval(echoes, sent)
  return echoes, sent
end

-- One frame: the power at each speed and range, and the cells that stand out.
local function process(echoes, sent)
  local ranges = signal.pulse_compression { echoes, sent, window = "hamming" }
  local cells = signal.pulse_doppler(ranges, "hann"):fftshift(1)
  local power = cells:real() ^ 2 + cells:imag() ^ 2
  local detections = signal.ca_cfar(power, { 3, 4 }, { 6, 12 }, PFA).detections
  ins.eval(power, detections)
  return power, detections
end

local function time(echoes, sent)
  local timer, frames, seconds = ins.profile.Timer(echoes.device), 0, 0
  while seconds < 0.25 do
    process(echoes, sent)
    frames, seconds = frames + 1, timer:elapsed()
  end
  local cost = "A frame of %d pulses x %d samples took %.2f ms: %.1f frames per second"
  print(cost:format(PULSES, SAMPLES, 1e3 * seconds / frames, frames / seconds))
end

-- Prints the targets, which must be the planted ones.
local function search(echoes, sent)
  print("On " .. echoes.device .. " (" .. echoes.device.name .. ")")
  local power, detections = process(echoes, sent)
  time(echoes, sent)

  -- A target lights a few cells, and is at the brightest.
  local nearby = power:pad(1):sliding_window_view({ 3, 3 })
  local peaks = detections:logical_and(power:eq(nearby:max({ 3, 4 }))).T:argwhere():totable()
  local levels = 10 * ins.log10(power / ins.where(detections, 0, power):mean())
  assert(#peaks == #PLANTED, ("%d targets were found, not %d"):format(#peaks, #PLANTED))

  print("range (m)  planted  speed (m/s)  planted  over noise (dB)")
  for at, planted in ipairs(PLANTED) do
    local column, row = peaks[at][1], peaks[at][2]
    local metres, speed = (column - 1) * METRES_PER_SAMPLE, (row - 1 - PULSES / 2) * SPEED_PER_BIN
    local line = "%9.0f%9.0f%13.1f%9.1f%17.3f"
    print(line:format(metres, planted.metres, speed, planted.speed, levels[{ row, column }]))
    local is_near = math.abs(metres - planted.metres) <= METRES_PER_SAMPLE
      and math.abs(speed - planted.speed) <= SPEED_PER_BIN
    assert(is_near, ("the target at %d m was missed"):format(planted.metres))
  end
  print(("All %d targets are within a cell, and there is no false alarm"):format(#peaks))
end

local echoes, sent = simulate()
search(echoes, sent)

if ins.has_device("gpu") then
  print()
  search(echoes:to_device("gpu"), sent:to_device("gpu"))
end
