# The demos, which say nothing of a GPU where there is none, and the examples in the manual.

for (name, words) in [
    "basics" => "The area under exp(-x²) is 1.77245",
    "fft" => "120 Hz, amplitude 0.5000",
    "linalg" => "Every answer agrees with theory",
    "transfer" => "Every root is within",
    "audio" => "within a 16-bit step",
    "radar" => "there is no false alarm",
]
    printed = demo(name)
    @test contains(printed, words) && !contains(lowercase(printed), "gpu")
end

let manual = read(joinpath(@__DIR__, "../../../docs/julia.md"), String)
    blocks = collect(eachmatch(r"```julia\n(.*?)```"s, manual))
    @test !isempty(blocks)
    foreach(block -> include_string(Module(), block[1]), blocks)
end
