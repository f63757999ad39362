# Dot syntax against Base's: shapes, types, and each function.

line(x) = 2x + 1
relu(x::Real) = max(zero(x), x)

@agree (A = M, v = V, C = CUBE) begin
    A .+ v, A .* A[1:1, :], v .- v', C .+ v'
    A .+ V, V .* A, A .+ (1:3), A .- (1, 2, 3), A .* (1:5)', A .+ Ref(2), A .+ sin.(V)
    line.(A), relu.(C), map(line, C), map(+, A, M), (x -> 1).(A)
    (@. ifelse(A > v, A, 2v) / (1 + abs2(A)))
    2A, A / 4, -A, A + A, A - M
    (A .> 0) .&& (v .> 0), (A .> 0) .|| .!(v .> 0), 0 .< A .<= 4
    evalpoly.(A, Ref((1, 2, 3))), clamp.(A, -1, v), muladd.(2, A, v)
    round.(A ./ 7; digits = 2), round.(Int, A), floor.(Int8, A)
    Float32.(C), convert.(Float64, C), C .% UInt8
    A .^ 2, C .^ 3, A .^ -2, C .^ 0, abs.(A) .^ 0.5, 2 .^ abs.(C), ℯ .^ v, A .^ 5
    complex.(A, v), A .* im, cis.(A), A .≈ v, log.(2, abs.(A))
    div.(C, 4, RoundUp), mod1.(C, 3), sind.(20A), Complex.(A, 1), (V .> 0) .&& (A .> 0)
    (x -> x / sum(abs2, v)).(A), first.(minmax.(A, v))
    A .=== 4.0, C .!== 3.0, isa.(A, AbstractFloat)
end

const SPECIAL = [-Inf, -2.5, -0.0, 0.0, 0.5, 1.5, 3.0, Inf, NaN]
const SAMPLES = Any[
    [true, false, true], Int8[-128, -7, 100], UInt8[200, 3, 7], Int32[-9, 9, 5], [-9, 2^53 + 1, 4],
    Float32[-2.5, 0.1, 7], [-7.25, 2.0^53, 3],
]

applying(f, others...) = (arrays...) -> f.(arrays..., others...)

for f in (-, abs, abs2, sign, inv, float, floor, ceil, trunc, round, isnan, isinf, isfinite,
          signbit, iszero, isinteger, real, imag, conj, atan, tanh, cbrt, deg2rad, angle)
    @test agrees(applying(f), SPECIAL)
    @test agrees(applying(f), Int8[-7, 0, 1])
    @test agrees(applying(f), [true, false])
end
for f in (sqrt, exp, exp2, exp10, expm1, log, log1p, log2, log10, sin, cos, tan, asin, acos,
          sinh, cosh, asinh, atanh, sinc, sec, sinpi, cospi, rad2deg)
    @test agrees(applying(f), Float32[0.1, 0.45, 0.9])
end
for f in (abs, abs2, angle, conj, real, imag, sqrt, exp, inv, sign, isreal,
          z -> z^2 / (z + 1), z -> z == 3 + im / 2)
    @test agrees(applying(f), Z)
end

# Every pair of types would take too long, so each function gets its own third of them.
const BINARY = (+, -, *, /, max, min, ==, <, >=, isless, isequal, div, rem, mod, fld, cld)

for (number, f) in enumerate(BINARY)
    for (i, x) in enumerate(SAMPLES), (j, y) in enumerate(SAMPLES)
        (i + j + number) % 3 == 0 || haskey(ENV, "INSIGHT_TEST_FULL") || continue
        divides = f in (div, rem, mod, fld, cld)
        divides && eltype(y) === Bool && continue
        if f in (max, min) && Set(eltype.((x, y))) == Set((Int8, UInt8))
            @test_throws InexactError f.(x, permutedims(y))
            @test_throws InexactError f.(InsightArray(x), permutedims(y))
            continue
        end
        @test agrees(applying(f), x, permutedims(y))
    end
    for x in SAMPLES[[2, 3, 6]], y in (3, 0.1, -300)
        @test agrees(applying(f, y), x)
    end
end
for f in (*, max, min, ==, !=, <, <=, isless, isequal, copysign, hypot, atan, complex)
    @test agrees(applying(f), SPECIAL, permutedims(SPECIAL))
end
for f in (&, |, xor, <<, >>, >>>)
    @test agrees(applying(f), Int8[-100, 5, 1], [-70 -2 0 3 8 300])
    @test agrees(applying(f, 2), UInt16[40000, 5])
end
@test agrees((x, m) -> (x .* m, isodd.(m), .~m), SPECIAL, permutedims([true, false]))

let A = InsightArray(M), v = InsightArray(V)
    Insight.eval(A, v)
    before = Insight.profile.counters()
    B = line.(sin.(A) .+ v) ./ 2
    @test Insight.profile.counters(since = before).kernels_launched == 0
    sum(B)
    @test Insight.profile.counters(since = before).kernels_launched == 1
    @test allunique(Array(zero(A) .+ randn.()))

    @test_throws DimensionMismatch A .+ ones(5)
    @test_throws InexactError Int.(A)
    @test_throws InexactError UInt8.(InsightArray([1, 256]))
    @test_throws DivideError InsightArray([1]) .÷ 0
    @test_throws "use `ifelse`" (x -> x > 0 ? x : 0).(A)
    @test_throws "cannot run on an InsightArray" ((x::Float64) -> x).(A)
    @test_throws "cannot run on an InsightArray" (at -> V[at]).(InsightArray([1]))
    @test_throws "broadcast over both" (x -> count(>(x), v)).(v)
    @test_throws "broadcast over both" (x -> sum(x .* v)).(v)
    @test_throws "share its random numbers" map(x -> x + randn(), A)
    @test_throws "holds numbers" string.(A)
    @test_throws "cannot hold" A .+ big"1.0"
    @test_throws "no dot" Insight.sum.(A)
end
