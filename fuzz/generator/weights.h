// Everything the generator can write, and how often.
//
// A program first draws its features, then scales each part's weight by a factor of its own, so
// that it says a few things many times. To add a part, add its row here and its function.
#pragma once

// Name, the feature it builds on, percent of such programs that get it, and the first PHP version
// that has it. kEngine means that the built-in engine has it too.
// clang-format off
#define OFFTRACE_FEATURES(X)                                                                       \
  X(Core,              Core,        100, kEngine)                                                  \
  X(Floats,            Core,         40, kEngine)                                                  \
  X(Extremes,          Core,         35, kEngine) /* the int limits, -0.0, INF and NAN */          \
  X(LooseValues,       Core,         30, kEngine) /* null, booleans and numeric strings */         \
  X(Coercions,         Core,         18, kEngine) /* operands that earn a warning */               \
  X(Juggling,          Coercions,    55, kEngine) /* any operator on any value */                  \
  X(Polymorphism,      Core,         20, kEngine) /* variables that hold anything */               \
  X(Effects,           Core,         30, kEngine) /* assignments inside expressions */             \
  X(Pressure,          Core,         15, kEngine)                                                  \
  X(Strings,           Core,         25, kEngine)                                                  \
  X(Arrays,            Core,         55, kEngine)                                                  \
  X(Maps,              Arrays,       40, kEngine)                                                  \
  X(Destructuring,     Arrays,       30, kEngine)                                                  \
  X(Builtins,          Core,         35, kEngine)                                                  \
  X(Switches,          Core,         20, kEngine)                                                  \
  X(Constants,         Core,         12, kEngine)                                                  \
  X(TypeDeclarations,  Core,         50, kEngine)                                                  \
  X(NullableTypes,     TypeDeclarations, 25, kEngine)                                              \
  X(StrictTypes,       Core,         15, kEngine)                                                  \
  X(Functions,         Core,         40, kEngine)                                                  \
  X(Recursion,         Functions,    25, kEngine)                                                  \
  X(Variadics,         Functions,    20, kEngine)                                                  \
  X(Exceptions,        Core,         30, kEngine)                                                  \
  X(Finally,           Exceptions,   50, kEngine)                                                  \
  X(References,        Core,         22, kEngine)                                                  \
  X(Unset,             Core,         20, kEngine)                                                  \
  X(Statics,           Core,         12, kEngine)                                                  \
  X(Globals,           Core,         12, kEngine)                                                  \
  X(TopLevel,          Core,         10, kEngine) /* the hot loop is outside any function */       \
  X(Goto,              Core,          8, kEngine)                                                  \
  X(Closures,          Core,         15, kEngine)                                                  \
  X(Classes,           Core,         28, kEngine)                                                  \
  X(Inheritance,       Classes,      60, kEngine)                                                  \
  X(Interfaces,        Classes,      25, kEngine)                                                  \
  X(Traits,            Classes,      25, kEngine)                                                  \
  X(Magic,             Classes,      25, kEngine)                                                  \
  X(StaticMembers,     Classes,      40, kEngine)                                                  \
  X(DynamicCalls,      Core,         20, kEngine) /* callees that are named by values */           \
  X(LateDeclarations,  Core,         15, kEngine) /* callees that a compiler cannot see */         \
  X(MoreBuiltins,      Builtins,     50, 800)                                                      \
  X(ErrorHandler,      Coercions,    25, 800)                                                      \
  X(Wild,              Core,         15, 800)     /* code that keeps to no types */                \
  X(AllWild,           Core,         55, 800)     /* nothing else, in one short function */        \
  X(Large,             Core,         10, 800)     /* up to three long functions */                 \
  X(Introspection,     Core,         10, 800)     /* variable variables, func_get_args() ... */    \
  X(Namespaces,        Core,         10, 800)                                                      \
  X(ArrayAccess,       Classes,      20, 800)                                                      \
  X(Destructors,       Classes,      25, 800)                                                      \
  X(Stringable,        Classes,      30, 800)                                                      \
  X(Iterators,         Arrays,       10, 800)                                                      \
  X(Nullsafe,          Classes,      15, 800)                                                      \
  X(Generators,        Core,         10, 800)                                                      \
  X(NamedArguments,    Functions,    20, 800)                                                      \
  X(Enums,             Core,          6, 801)                                                      \
  X(Fibers,            Core,          3, 801)                                                      \
  X(Readonly,          Classes,      20, 801)                                                      \
  X(CallableSyntax,    Closures,     40, 801)                                                      \
  X(Pipes,             CallableSyntax, 40, 805)                                                    \
  X(Hooks,             Classes,      35, 804)

// Function, feature, weight, and the types it can be asked for.
#define OFFTRACE_EXPRESSION_PARTS(X)                                                               \
  /* arithmetic.cpp */                                                                             \
  X(sum,                  Core,          40, kNumbers)                                             \
  X(product,              Core,          18, Type::Small | Type::Int | Type::Float | Type::Number) \
  X(quotient,             Floats,        10, Type::Float | Type::Number)                           \
  X(power,                Floats,         2, Type::Number)                                         \
  X(modulo,               Core,          12, Type::Tiny)                                           \
  X(bitwise,              Core,          28, kInts)                                                \
  X(mask,                 Core,          20, Type::Index | Type::Tiny | Type::Small)               \
  X(shift,                Core,          10, kInts)                                                \
  X(sign,                 Core,           6, kNumbers)                                             \
  X(nonzero,              Core,          10, Type::Divisor)                                        \
  X(cast,                 Core,          12, kInts | Type::Float | Type::Bool | Type::Word)        \
  X(identity,             Core,          12, kNumbers)                                             \
  X(foldable,             Core,           3, kScalars)                                             \
  X(wide,                 Pressure,      25, Type::Int | Type::Float | Type::Number)               \
  /* conditions.cpp */                                                                             \
  X(comparison,           Core,          40, Type::Bool)                                           \
  X(zero_test,            Core,          35, Type::Bool)                                           \
  X(periodic_test,        Core,          15, Type::Bool)                                           \
  X(late_test,            Core,          12, Type::Bool)                                           \
  X(logical,              Core,          14, Type::Bool)                                           \
  X(type_test,            LooseValues,   12, Type::Bool)                                           \
  X(presence_test,        Core,           8, Type::Bool)                                           \
  X(membership,           Builtins,       6, Type::Bool)                                           \
  X(three_way,            Core,           3, Type::Tiny)                                           \
  X(countdown,            Core,           6, Type::Tiny)                                           \
  X(choice,               Core,          16, kEveryType)                                           \
  X(fallback,             LooseValues,    8, Type::Loose | Type::Small | Type::Number)             \
  X(narrowed,             Core,           7, Type::Int | Type::Float | Type::Number)               \
  X(match_value,          Switches,       8, kScalars)                                             \
  X(enum_value,           Enums,         25, Type::Tiny | Type::Bool)                              \
  /* repetition.cpp */                                                                             \
  X(recalled,             Core,          30, kScalars | Type::Index)                               \
  X(nested_operand,       Core,           8, kInts | Type::Number)                                 \
  /* assignments.cpp */                                                                            \
  X(used_assignment,      Effects,       10, kScalars | Type::Row | Type::Object)                  \
  X(used_update,          Effects,       20, kNumbers | Type::Loose)                               \
  /* strings.cpp */                                                                                \
  X(concatenation,        Strings,       30, kStrings)                                             \
  X(interpolation,        Strings,       12, Type::Text)                                           \
  X(substring,            Strings,       20, Type::Word)                                           \
  X(string_measure,       Strings,       14, Type::Tiny)                                           \
  /* arrays.cpp */                                                                                 \
  X(array_of_expressions, Arrays,        30, kArrays)                                              \
  X(table_lookup,         Arrays,         5, kScalars | Type::Object | Type::Callable)             \
  X(careless_read,        Coercions,     20, Type::Loose)                                          \
  X(array_size,           Arrays,         5, Type::Tiny)                                           \
  /* builtins.cpp, calls.cpp, closures.cpp, objects.cpp, introspection.cpp */                      \
  X(builtin_call,         Builtins,      22, kScalars | Type::Row | Type::Map)                     \
  X(routine_call,         Core,          45, kData)                                                \
  X(callback_call,        Closures,      45, kScalars)                                             \
  X(higher_order_call,    Closures,      10, Type::Number | Type::Row | Type::Map)                 \
  X(closure,              Closures,      40, Type::Callable)                                       \
  X(fresh_object,         Classes,       30, Type::Object)                                         \
  X(class_test,           Classes,        8, Type::Bool)                                           \
  X(own_state,            Introspection, 25, Type::Tiny | Type::Bool | Type::Word)                 \
  /* dynamic_types.cpp, generators.cpp */                                                          \
  X(juggled,              Juggling,      50, kJuggled)                                             \
  X(sent_value,           Generators,    25, Type::Tiny)                                           \
  /* exceptions.cpp */                                                                             \
  X(vanishing_divisor,    Exceptions,    60, Type::Divisor)                                        \
  X(failing_operation,    Exceptions,    25, kNumbers)

// Function, feature and weight.
#define OFFTRACE_STATEMENT_PARTS(X)                                                                \
  /* assignments.cpp */                                                                            \
  X(assignment,           Core,          50)                                                       \
  X(update,               Core,          50)                                                       \
  X(temporary,            Core,          12)                                                       \
  X(copy_then_update,     Core,           8)                                                       \
  X(rotation,             Core,           7)                                                       \
  X(removal,              Unset,         10)                                                       \
  /* branches.cpp */                                                                               \
  X(branch,               Core,          36)                                                       \
  X(guarded_jump,         Core,          12)                                                       \
  X(overwrite_or_read,    Core,          12)                                                       \
  X(selection,            Core,           8)                                                       \
  X(switch_cases,         Switches,      14)                                                       \
  X(forward_goto,         Goto,          12)                                                       \
  /* loops.cpp */                                                                                  \
  X(counted_loop,         Core,          16)                                                       \
  X(rare_loop,            Core,           5)                                                       \
  X(strided_loop,         Core,           5)                                                       \
  X(foreach_loop,         Arrays,         9)                                                       \
  X(goto_loop,            Goto,          12)                                                       \
  /* generators.cpp */                                                                             \
  X(generator_loop,       Generators,    40)                                                       \
  X(yielding,             Generators,    40)                                                       \
  X(suspension,           Fibers,        25)                                                       \
  /* dynamic_types.cpp */                                                                          \
  X(repurposing,          Polymorphism,  24)                                                       \
  X(type_branch,          Polymorphism,  20)                                                       \
  X(juggling,             Juggling,      45)                                                       \
  /* wild/wild.cpp */                                                                              \
  X(wild_code,            Wild,         150)                                                       \
  /* changes.cpp, repetition.cpp, observation.cpp */                                               \
  X(late_change,          Core,          16)                                                       \
  X(same_test_twice,      Core,          10)                                                       \
  X(repeated_statement,   Core,           7)                                                       \
  X(store_twice,          Core,           8)                                                       \
  X(undone_store,         Core,           4)                                                       \
  X(observation,          Core,          30)                                                       \
  /* focus.cpp */                                                                                  \
  X(changing_input,       Core,          22)                                                       \
  X(read_write_read,      Core,          14)                                                       \
  /* strings.cpp, arrays.cpp, references.cpp */                                                    \
  X(character_store,      Strings,        5)                                                       \
  X(reshaping,            Arrays,         7)                                                       \
  X(destructuring,        Destructuring, 14)                                                       \
  X(alias,                References,    16)                                                       \
  X(rebinding,            References,    10)                                                       \
  X(foreach_by_reference, References,     8)                                                       \
  /* tables.cpp */                                                                                 \
  X(shuffled_record,      Maps,           8)                                                       \
  X(numbered_table,       Maps,           8)                                                       \
  X(push_and_pop,         Arrays,         3)                                                       \
  /* calls.cpp, objects.cpp, introspection.cpp */                                                  \
  X(call_statement,       Core,          18)                                                       \
  X(cloning,              Classes,        9)                                                       \
  X(property_loop,        Classes,        2)                                                       \
  X(local_object,         Classes,        6)                                                       \
  X(overloaded_element,   ArrayAccess,   25)                                                       \
  X(indirect_variable,    Introspection, 14)                                                       \
  /* exceptions.cpp */                                                                             \
  X(try_catch,            Exceptions,    30)                                                       \
  X(guarded_throw,        Exceptions,    20)                                                       \
  X(leave_through_finally, Finally,      24)
// clang-format on
