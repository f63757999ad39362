# Runs bindings/cases.txt, which Python and Lua run too.

module Cases

using Insight, Test

@nospecialize

at(value) = value isa Vector ? Any[at(item) for item in value] : value + (value >= 0)

"Nested lists as one of Base's arrays, in which `[i, j]` is item `j` of list `i`."
function dense(T, rows)
    (isempty(rows) || !(rows[1] isa Vector)) && return Vector{T}(rows)
    return stack([dense(T, row) for row in rows]; dims = 1)
end

const FOLDER = mktempdir()

const NAMES = Dict{Symbol,Any}(
    :none => nothing, :nan => NaN, :inf => Inf, :z => complex, :at => at,
    :table => (items...) -> Dict{String,Any}(zip(items[1:2:end], items[2:2:end])),
    :part => (items, key) -> items[key isa String ? Symbol(key) : key + 1],
    :file => name -> joinpath(FOLDER, name),
    :put => Insight.put!, :put_along_axis => Insight.put_along_axis!,
)
for (name, T) in pairs((
    bool = Bool, int8 = Int8, uint8 = UInt8, int32 = Int32, int64 = Int64,
    float32 = Float32, float64 = Float64, complex64 = ComplexF32, complex128 = ComplexF64,
))
    NAMES[name] = rows -> InsightArray(dense(T, rows))
end

function evaluate(node)
    node isa Symbol && return haskey(NAMES, node) ? NAMES[node] : getproperty(Insight, node)
    node isa Expr || return node
    node.head === :vect && return Any[evaluate(item) for item in node.args]
    node.head === :. && return getproperty(evaluate(node.args[1]), node.args[2].value)
    positional, named = Any[], Pair{Symbol,Any}[]
    for item in node.args[2:end]
        Meta.isexpr(item, :kw) ? push!(named, item.args[1] => evaluate(item.args[2])) :
        push!(positional, evaluate(item))
    end
    return evaluate(node.args[1])(positional...; named...)
end

function is_same(found, expected)
    if expected isa Vector
        return length(found) == length(expected) &&
               all(is_same(found[i], expected[i]) for i in eachindex(expected))
    end
    expected isa String && return lowercase(string(found)) == expected
    expected isa InsightArray ||
        return is_close(Any[only(found)], Any[expected]) && ndims(found) == 0
    return (eltype(found), size(found)) == (eltype(expected), size(expected)) &&
           is_close(Array(found), Array(expected))
end

function is_close(found, expected)
    leeway = 1e-6 * maximum((abs(x) for x in expected if isfinite(x)); init = 0.0)
    near(x, y) = (x isa Bool) == (y isa Bool) && (isequal(x, y) || abs(x - y) <= leeway)
    return all(near(found[i], expected[i]) for i in eachindex(expected))
end

"What a line gave, if that is wrong."
function fault(line::String)
    node = Meta.parse(line)
    if Meta.isexpr(node, :(=))
        NAMES[node.args[1]] = evaluate(node.args[2])
    elseif node.args[1] === :(==)
        found = evaluate(node.args[2])
        is_same(found, evaluate(node.args[3])) || return "$line gave $found"
    else
        evaluate(node)
    end
    return nothing
end

for line in eachline(joinpath(@__DIR__, "../../cases.txt"))
    isempty(line) || startswith(line, '#') || @test fault(line) === nothing
end

end
