# Gives each of the library's functions a name and a docstring. This runs when the package is
# precompiled, which Julia does again whenever the library changes.

"Fills `top`, and modules inside it, with all that the library describes."
function declare_functions(top::Module)
    load_library()
    include_dependency(library)
    modules, class_docs = Dict("" => top), Dict{String,String}()
    for path in decode(@fetched Handle ins_functions())
        about = fields(@fetched Handle ins_describe(FROM_ONE::Int32, path::Cstring))
        parameters = Fields[fields(item) for item in items(about[:parameters])]
        f = Declared(path, map(parameter_of, parameters), flag(about, :updates))
        FUNCTIONS[path] = f
        owner, name = parent_path(path)
        doc = text(about[:doc]) * argument_list(parameters)
        if haskey(about, :class)
            class = text(about[:class])
            CLASSES[Symbol(class)] = owner
            head = name == "new" ? class : "object.$name"
            opening = get!(() -> text(about[:class_doc]), class_docs, owner)
            class_docs[owner] = "$opening\n\n---\n\n    $(signature(head, parameters))\n\n$doc"
        elseif f.path != "has_device"
            doc = "    $(signature(string(f), parameters))\n\n$doc"
            define(namespace(modules, owner), nameof(f), f, doc)
        end
    end
    for (class, path) in CLASSES
        define(namespace(modules, first(parent_path(path))), class, Object{class}, class_docs[path])
    end
end

"The items of a record, not yet decoded: a named tuple of each shape would be slow to compile."
const Fields = Dict{Symbol,Handle}

fields(record::Handle) =
    Fields(item_name(record, at) => item for (at, item) in enumerate(items(record)))
flag(fields::Fields, name::Symbol) = @fetched Bool ins_get_bool(fields[name]::Ptr{Cvoid})

function parameter_of(about::Fields)
    flags = (flag(about, name) for name in (:variadic, :takes_array, :takes_table))
    return Parameter(Symbol(text(about[:name])), flags...)
end

"The parts of a path before and after its last dot."
function parent_path(path::String)
    dot = something(findlast('.', path), 0)
    return path[1:dot-1], path[dot+1:end]
end

function namespace(modules::Dict{String,Module}, path::String)
    haskey(modules, path) && return modules[path]
    owner, name = parent_path(path)
    parent = namespace(modules, owner)
    Core.eval(parent, Expr(:public, Symbol(name)))
    return modules[path] = Core.eval(parent, :(baremodule $(Symbol(name)) end))
end

function define(owner::Module, name::Symbol, value, doc::String)
    Core.eval(owner, :(const $name = $value))
    # `fft.fft` takes the place of the module's own name, which is public already.
    name === nameof(owner) || Core.eval(owner, Expr(:public, name))
    source = Dict{Symbol,Any}(:module => owner, :path => @__FILE__, :linenumber => @__LINE__)
    invokelatest(Docs.doc!, owner, Docs.Binding(owner, name), Docs.docstr(doc, source))
end

function signature(name::String, parameters::Vector{Fields})
    positional, named = String[], String[]
    for about in parameters
        item = text(about[:name])
        item == "this" && continue
        haskey(about, :default) && (item *= " = " * literal(decode(about[:default])))
        flag(about, :variadic) && (item *= "...")
        push!(flag(about, :named_only) ? named : positional, item)
    end
    return "$name($(join(positional, ", "))$(isempty(named) ? "" : "; ")$(join(named, ", ")))"
end

literal(value) = repr(value)
literal(value::String) = repr(Base.isidentifier(value) ? Symbol(value) : value)
literal(value::Vector) = "($(join(map(literal, value), ", "))$(length(value) == 1 ? "," : ""))"

function argument_list(parameters::Vector{Fields})
    shown = filter(about -> text(about[:name]) != "this", parameters)
    lines = ["- `$(text(about[:name]))`: $(text(about[:kind]))" for about in shown]
    return isempty(lines) ? "" : "\n\n" * join(lines, "\n")
end
