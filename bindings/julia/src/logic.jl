# Comparisons, choices and bits on traced numbers.

function Base.ifelse(condition::TracedReal{Bool}, x::Number, y::Number)
    T = promote_type(plain_type(x), plain_type(y))
    return elementwise("where", condition, spread(cast(T, x), condition), cast(T, y))
end

define_traced(clamp, REALS; count = 3) do x, low, high
    ifelse(x > high, high, ifelse(x < low, low, cast(result_type(clamp, x, low, high), x)))
end

"Julia compares numbers exactly, whatever their types."
function compare(f, path::String, x, y)
    x, y = fitted(x, y), fitted(y, x)
    X, Y = plain_type(x), plain_type(y)
    X <: Integer && Y <: Integer && return elementwise(path, x, y)
    (X <: Complex || Y <: Complex) && return (real(x) == real(y)) & (imag(x) == imag(y))
    is_single(T) = T in (Bool, Int8, UInt8, Int16, UInt16, Float32)
    W = is_single(X) && is_single(Y) ? Float32 : Float64
    rounded = elementwise(path, cast(W, x), cast(W, y))
    I, float = X <: Integer ? (X, y) : (Y, x)
    I in (Int64, UInt64) && float isa Traced || return rounded
    # An integer that rounds to the float may still differ from it.
    beyond = X <: Integer ? f(0, 1) : f(1, 0)
    exact = ifelse(float >= Float64(typemax(I)), beyond, f(cast(I, x), cast(I, y)))
    return ifelse(cast(W, x) == cast(W, y), exact, rounded)
end

define_traced((x, y) -> compare(==, "equal", x, y), ==, (NUMBERS..., AbstractIrrational))
define_traced((x, y) -> compare(<, "less", x, y), <)
define_traced((x, y) -> compare(<=, "less_equal", x, y), <=)

define_traced(isless, (REALS..., AbstractFloat)) do x, y
    (x < y) | (!isnan(x) & isnan(y)) | ((x == y) & signbit(x) & !signbit(y))
end

define_traced(isequal, (NUMBERS..., AbstractFloat)) do x, y
    same(x, y) = (isnan(x) & isnan(y)) | ((x == y) & (signbit(x) == signbit(y)))
    same(real(x), real(y)) & same(imag(x), imag(y))
end

for (X, Y) in ((Traced, Number), (Number, Traced), (Traced, Traced))
    @eval function Base.isapprox(
        x::$X, y::$Y; atol = 0, rtol = Base.rtoldefault(plain_type(x), plain_type(y), atol),
        nans = false)
        is_near = abs(x - y) <= max(atol, rtol * max(abs(x), abs(y)))
        return (x == y) | (isfinite(x) & isfinite(y) & is_near) | (nans & isnan(x) & isnan(y))
    end
end

for f in (:isnan, :isinf, :isfinite), Kind in (TracedReal, TracedComplex)
    @eval Base.$f(x::$Kind) = elementwise($(string(f)), x)
end

Base.signbit(x::TracedReal) = plain_type(x) <: Integer ? x < 0 : elementwise("signbit", x)
Base.isinteger(x::TracedReal) = isfinite(x) & (x == trunc(x))
Base.isreal(z::TracedComplex) = imag(z) == 0
Base.iseven(x::TracedReal) = rem(x, 2) == 0
Base.isodd(x::TracedReal) = abs(rem(x, 2)) == 1

Base.:!(x::TracedReal{Bool}) = elementwise("logical_not", x)
Base.:~(x::TracedReal{<:Integer}) = elementwise("bitwise_invert", x)

for (f, path) in ((&) => "bitwise_and", (|) => "bitwise_or", xor => "bitwise_xor")
    define_traced((x, y) -> in_result_type(f, path, x, y), f)
end

"Shifts one way, or the other for a negative count."
function shift(x, count, forward::String, back::String)
    T = result_type(<<, x, count)
    along(path, count) = elementwise(path, cast(T, x), cast(T, min(count, oftype(count, 64))))
    plain_type(count) <: Signed || return along(forward, count)
    count = max(count, oftype(count, -64))
    return ifelse(count < 0, along(back, -count), along(forward, count))
end

const LEFT, RIGHT = "bitwise_left_shift", "bitwise_right_shift"

define_traced((x, count) -> shift(x, count, LEFT, RIGHT), <<)
define_traced((x, count) -> shift(x, count, RIGHT, LEFT), >>)

define_traced(>>>) do x, count
    T = result_type(>>>, x, count)
    cast(T, cast(unsigned(T), x) >> count)
end
