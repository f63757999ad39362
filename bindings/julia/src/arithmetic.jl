# Arithmetic and maths functions on traced numbers.

# Each of these works in the type of its result.
const UNARY = [
    (name => name for name in (:sqrt, :cbrt, :exp, :exp2, :expm1, :log, :log1p, :log2, :log10))...,
    (name => name for name in (:sin, :cos, :tan, :asin, :acos, :atan, :sinc))...,
    (name => name for name in (:deg2rad, :rad2deg))...,
    (name => name for name in (:sinh, :cosh, :tanh, :asinh, :acosh, :atanh))...,
    :- => :negative,
    :inv => :reciprocal,
]

for (f, path) in UNARY, Kind in (TracedReal, TracedComplex)
    @eval Base.$f(x::$Kind) = elementwise($(string(path)), cast(result_type($f, x), x))
end

Base.:+(x::TracedReal{Bool}) = cast(Int, x)
Base.abs(x::TracedReal) = plain_type(x) === Bool ? x : elementwise("abs", x)
Base.sign(x::TracedReal) = plain_type(x) === Bool ? x : elementwise("sign", x)
Base.angle(x::TracedReal) = elementwise("angle", float(x))
Base.abs2(z::TracedComplex) = abs2(real(z)) + abs2(imag(z))
for f in (:abs, :sign, :angle, :real, :imag, :conj)
    @eval Base.$f(z::TracedComplex) = elementwise($(string(f)), z)
end

"Calls a function of two operands in the type of its result. A real one stays real."
function in_result_type(f, path::String, x, y)
    T = result_type(f, x, y)
    operand(x) = cast(plain_type(x) <: Real ? real(T) : T, x)
    dtype_code(T)
    return elementwise(path, operand(x), operand(y))
end

for (f, path) in ((+) => "add", (-) => "subtract", (/) => "divide")
    define_traced((x, y) -> in_result_type(f, path, x, y), f, (NUMBERS..., Complex{Bool}))
end
define_traced((x, y) -> in_result_type(atan, "atan2", x, y), atan)

# Unlike a sum, these do not wrap where signed and unsigned integers meet.
for (f, path) in (max => "maximum", min => "minimum")
    define_traced(f) do x, y
        T = result_type(f, x, y)
        elementwise(path, convert_exactly(T, x), convert_exactly(T, y))
    end
end

define_traced(*, (NUMBERS..., Complex{Bool})) do x, y
    plain_type(y) === Bool && ((x, y) = (y, x))
    # In Julia, `false` times anything is zero: NaN and infinity too.
    is_strong = plain_type(x) === Bool && plain_type(y) <: AbstractFloat
    is_strong ? ifelse(x, y, copysign(zero(y), y)) : in_result_type(*, "multiply", x, y)
end

define_traced(hypot, NUMBERS) do x, y
    magnitude(x) = plain_type(x) <: Real ? x : abs(x)
    in_result_type(hypot, "hypot", magnitude(x), magnitude(y))
end

const SIGNED = (REALS..., Float32, Float64, Signed)

define_traced((x, y) -> ifelse(signbit(y), -x, x), flipsign, SIGNED)
define_traced((x, y) -> ifelse(signbit(x) ⊻ signbit(y), -x, x), copysign, SIGNED)

define_traced(log, (NUMBERS..., Irrational{:ℯ})) do base, x
    T = float(promote_type(plain_type(base), plain_type(x)))
    log(cast(T, x)) / log(cast(T, base))
end

define_traced((x, y, z) -> x * y + z, muladd, NUMBERS; count = 3)

define_traced(^, (NUMBERS..., Integer, Rational)) do x, y
    T = result_type(^, x, y)
    # An integer's exponent may be of a wider type, and a float's may be too great for that to hold.
    W = T <: Integer && y isa Traced ? promote_type(T, plain_type(y), Int8) : T === Bool ? Int32 : T
    exponent = y isa Integer ? y : cast(plain_type(y) <: Real ? real(W) : W, y)
    cast(T, elementwise("pow", cast(W, x), exponent))
end
Base.:^(::Irrational{:ℯ}, x::TracedReal) = exp(x)
Base.:^(::Irrational{:ℯ}, x::TracedComplex) = exp(x)

function Base.literal_pow(::typeof(^), x::Traced, ::Val{p}) where {p}
    p < 0 && return Base.literal_pow(^, inv(x), Val(-p))
    return p == 2 ? x * x : p == 3 ? x * x * x : x^p
end

"Calls `body` in a type that holds both operands, and gives the type that `f` would."
function in_common_type(body, f, x, y)
    T = result_type(f, x, y)
    x, y = fitted(x, y), fitted(y, x)
    X, Y = plain_type(x), plain_type(y)
    is_mixed = X <: Signed && Y <: Unsigned || X <: Unsigned && Y <: Signed
    W = is_mixed ? promote_type(X, Y, Int64) : T <: Integer ? promote_type(X, Y) : T
    W === Bool && (W = UInt8)
    return cast(T, body(convert_exactly(W, x), convert_exactly(W, y)))
end

define_traced((x, y) -> in_common_type((x, y) -> elementwise("fmod", x, y), rem, x, y), rem)
define_traced((x, y) -> in_common_type((x, y) -> elementwise("remainder", x, y), mod, x, y), mod)

"The quotient, given the remainder that goes with it."
function quotient(x, y, remainder)
    plain_type(x) <: Integer || return round((x - remainder) / y)
    return elementwise("floor_divide", x - remainder, y)
end

define_traced((x, y) -> in_common_type((x, y) -> quotient(x, y, rem(x, y)), div, x, y), div)

define_traced(fld) do x, y
    in_common_type(fld, x, y) do x, y
        plain_type(x) <: Integer ? elementwise("floor_divide", x, y) : quotient(x, y, mod(x, y))
    end
end

define_traced(cld) do x, y
    in_common_type(cld, x, y) do x, y
        plain_type(x) <: Integer ? fld(x, y) + (mod(x, y) != 0) : quotient(x, y, mod(x, -y))
    end
end

for (mode, f) in (RoundToZero => div, RoundDown => fld, RoundUp => cld),
    (X, Y) in ((TracedReal, Real), (Real, TracedReal), (TracedReal, TracedReal))

    @eval Base.div(x::$X, y::$Y, ::$(typeof(mode))) = $f(x, y)
end

define_traced((x, y) -> (rest = mod(x, y); ifelse(rest == 0, y, rest)), mod1)
define_traced((x, y) -> (min(x, y), max(x, y)), minmax)

const ROUNDINGS =
    [RoundNearest => "round", RoundDown => "floor", RoundUp => "ceil", RoundToZero => "trunc"]

function Base.round(x::TracedReal, mode::RoundingMode = RoundNearest; digits::Integer = 0)
    if digits != 0
        x = float(x)
        scale = plain_type(x)(10)^abs(digits)
        rounded = digits > 0 ? round(x * scale, mode) / scale : round(x / scale, mode) * scale
        return ifelse(isfinite(rounded), rounded, x)
    end
    plain_type(x) <: Integer && return x
    at = findfirst(==(mode) ∘ first, ROUNDINGS)
    at === nothing && throw(ArgumentError("an InsightArray cannot be rounded by $mode"))
    return elementwise(ROUNDINGS[at].second, x)
end

Base.exp10(x::TracedReal) = 10^float(x)
Base.sincos(x::TracedReal) = sin(x), cos(x)
Base.cis(x::TracedReal) = cos(x) + sin(x) * im
Base.cispi(x::TracedReal) = cospi(x) + sinpi(x) * im

# Whole turns come off exactly, before the product with π can round.
within_a_turn(x) = x - 2 * round(x / 2)
Base.cospi(x::TracedReal) = sin(π * (1 // 2 - abs(within_a_turn(float(x)))))

function Base.sinpi(x::TracedReal)
    x = within_a_turn(float(x))
    return sin(π * ifelse(2 * abs(x) > 1, sign(x) - x, x))
end

Base.sind(x::TracedReal) = sinpi(rem(float(x), 360) / 180)
Base.cosd(x::TracedReal) = cospi(rem(float(x), 360) / 180)

Base.complex(x::TracedReal) = cast(complex(plain_type(x)), x)
Base.complex(z::TracedComplex) = z

define_traced(complex) do x, y
    T = real(result_type(complex, x, y))
    x, y = cast(T, x), cast(T, y)
    # Times `im`, an infinity or a NaN would put a NaN in the real part.
    up, down, unknown = (complex(zero(T), T(part)) for part in (Inf, -Inf, NaN))
    unbounded = ifelse(isnan(y), unknown, ifelse(y > 0, up, down))
    x + ifelse(isfinite(y), y * im, unbounded)
end

define_traced(complex, Complex)
