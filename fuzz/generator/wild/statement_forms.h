// The forms of wild statements, and of what holds them. grammar.h explains the notation.
#pragma once

#include <string_view>

namespace offtrace::fuzz::wild {

inline constexpr std::string_view kStatementForms = R"(
statements:
  <statement>  <statement> <statement>  <statement> <statement> <statement>
  <statement> <statement> <statement> <statement>
block:
  { <statement> <statement?40> }

statement leaf:
  <simple>
statement:
  <simple>  <simple>  <aliasing>  <branch>  <branch>  <loop>  <rarity>

simple:
  <whole_variable> = <whole>;  <whole_variable> = <whole>;  <scalar_variable> = <scalar>;
  <scalar_variable> = <scalar>;  <scalar_place> = <scalar>;  <scalar_place> <operator>= <scalar>;
  <whole_place> <int_operator>= <whole>;  <scalar_place><step>;  <step><whole_place>;  <writing>;
  <whole_variable#1> = <whole_variable#1> <int_operator> 1;  <array_place>[<key>] = <any>;
  <scalar_variable#1> = <scalar_variable#1> <operator> <small_literal>;  <array_place>[] = <scalar>;
  <scalar_variable> = <scalar_literal>;  <scalar_variable> = <scalar_variable>;  <scalar>;  <call>;
  <variable> = <writing>;  <variable> = <reading>;
  <fresh#1> = <any>; <scalar_variable> = <fresh#1>;  <scalar_variable> = <any>;
  <text_variable> = <text>;  <array_variable> = <array>;  <object_variable> = <object>;
  <text_variable> .= <scalar>;  <scalar_variable> = <test>;
  <fresh#1> = <scalar_variable#2>; <scalar_variable#2> = <scalar>; <scalar_variable> = <fresh#1>;
  <scalar_place#1> = <scalar>; <scalar_variable> = <scalar_place#1>;
  <array_variable#1> = []; <array_variable#1>[<key>] = <scalar>;
    <scalar_variable> = <array_variable#1>[<key>] ?? 0;
  <fresh#1> = <local_object>; <fresh#1>-><member#2> = <scalar>;
    <statement?50> <scalar_variable> = <fresh#1>-><member#2>;
  <fresh#1> = <local_object>; <fresh#1>->loose = <scalar>; if (<test>) { <fresh#1>->loose<step>; }
    <scalar_variable> = isset(<fresh#1>->loose) ? <fresh#1>->loose <operator>= <scalar> : 0;
simple main:
  <keep>  <keep>  <keep>  <keep>  <keep>  <keep>  <keep>  <keep>
// An array of all the variables shows what an exit has restored. get_defined_vars() would too, but
// PHP does not optimize a function that calls it.
keep:
  if (<late>) { $kept[] = [<results>]; }
  $kept[] = <any>;  $kept[] = <scalar>;  $kept[] = <test>;  $kept[] = <whole>;
  if (<test>) { $kept[] = <clock>; }  $kept[] = <scalar#1>; <statement> $kept[] = <scalar#1>;
local_object:
  new \stdClass()  new Plain()

aliasing:
  <scalar_place> = &<scalar_place>;  <scalar_variable> = &<scalar_place>;
  <scalar_place> = &<scalar_variable>;  <array_variable> = &<array_place>;
  <scalar_variable> = &<holder>->slot();  unset(<removable>);
  <text_variable> = &<holder>-><member>;  <whole_variable> = &<whole_place>;
  unset(<array_place>[<key>]);
  <scalar_variable#1> = &<holder>-><member>; <scalar_variable> = <scalar_variable#1> = <any>;
  <scalar_variable#1> = &<holder>-><member>; <scalar_variable> = <scalar_variable#1><step>;
  <scalar_variable#1> = &<class>::$<static_member>; <scalar_variable> = <step><scalar_variable#1>;
  <scalar_variable#1> = &<holder>-><member>; <scalar_variable#1> <operator>= <scalar>;
  <fresh> = &<scalar_place#1>; <scalar_variable> = <scalar_place#1><step>;
  [<scalar_place>, <scalar_place>] = <array>;  [<key> => <scalar_place>] = <array>;
  [<scalar_variable>, [<scalar_place>]] = [<scalar>, <array>];
  [&<scalar_variable>] = <array_variable>;
  [<scalar_variable#1>, <scalar_variable#2>] = [<scalar_variable#2>, <scalar_variable#1>];
  ['inner' => [&<scalar_variable>]] = <array_place>;  sort(<array_place>);
  settype(<scalar_variable>, 'integer');  bump(<scalar_place>);  bump(<array_place>[]);
aliasing function:
  static <fresh#1> = <any_literal>; <scalar_variable> = <fresh#1><step>;
  global $shared; <scalar_variable> = &$shared;
aliasing function 803:
  static <fresh#1> = <scalar>; <scalar_variable> = <fresh#1> <operator>= 1;
removable:
  <scalar_variable>  <array_variable>  <holder>-><member>  <holder>->items[<key>]
  <holder>->next-><member>  <array_variable>[<key>][<key>]  <class>::$list[<key>]
  <holder>->{<member_name>}  $GLOBALS['shared']  $GLOBALS['table'][<key>]  <text_variable>

branch:
  if (<test>) <block>  if (<test>) <block>  if (<test>) <block> else <block>
  if (<any>) <block> elseif (<test>) <block>
  if (<test#1>) <block> <statement?50> if (<test#1>) <block>  if (<test>) { } else <block>
  switch (<scalar>) { case 0: <case> case 1: <case> break; case 2: case 3: case 4: break;
    default: <case> }
  switch (<whole>) { case 0: <case> break; case 1: case 7: <case> break;
    case -1: case 255: case 3: <case> }
  switch (<any>) { case 'a': <case> break; case 'ab': case '': <case> }
  switch (<text>) { case 'a': case 'Az': <case> default: <case> break; case 'ab': <case> }
  switch (<any>) { case <any>: <case> break; case true: <case> }
  if (<test>) { goto <label#1>; } <statement> <label#1>: <statement>  <test> && (<writing>);
  <test> || (<writing>);
branch loop:
  if (<test>) { continue; }  if (<test>) { <statement?50> continue; }
  if (<test>) { <statement?50> break; }
branch function:
  if (<test>) { return <any>; }
case:
  <statement-loop>

// Each has a counter of its own, or fuel, so that it ends.
loop:
  for (<counter#1> = 0; <counter#1> < <trips>; <counter#1>++) <block+loop>
  for (<counter#1> = 0; <counter#1> < <trips>; ++<counter#1>) <block+loop>
  for (<counter#1> = <trips>; <counter#1> > 0; <counter#1> = <counter#1> - 1) <block+loop>
  for (<counter#1> = <trips>; <counter#1> >= -2; <counter#1> -= 2) <block+loop>
  for (<counter#1> = 0; <counter#1> <= 2; <counter#1> += 0.75) <block+loop>
  for (<counter#1> = PHP_INT_MAX - 2, <fresh#2> = 4; <fresh#2>--; <counter#1>++) <block+loop>
  <counter#1> = <trips>; while (<counter#1>-- > 0 && <test>) <block+loop>
  <counter#1> = 0; do <block+loop> while (++<counter#1> < <trips>);
  for (<counter#1> = 0; <counter#1> < 6; <counter#1>++) { <statement+loop> if (<test>) {
    <counter#1> += <stride>; } }
  <fresh#2> = 2; for (<counter#1> = 0; <counter#1> < 4; <counter#1>++) {
    <statement+loop> if (<test> && <fresh#2>-- > 0) { <counter#1> = <counter#1> - 1; }
    <statement+loop?50> }
  foreach (<array> as <scalar_variable>) <block+loop>
  foreach (<array> as <scalar_variable> => <scalar_place>) <block+loop>
  foreach (<object> as <text_variable> => <scalar_variable>) <block+loop>
  foreach ([<array>] as [<scalar_variable>]) <block+loop>
  foreach (<array_variable> as <scalar_variable> => &<fresh#1>) {
    <fresh#1> <operator>= <scalar_variable>; }
  <fresh#1> = 0; foreach (<array_place> as &<scalar_variable>) { if (++<fresh#1> > 4) { break; }
    <statement+loop> }
  <counter#1> = 0; if (<test>) { goto <label#2>; }
    <label#3>: <statement> <label#2>: <statement> if (++<counter#1> < 3) { goto <label#3>; }
  foreach (new Shelf(<array>) as <scalar_variable> => <scalar_variable>) <block+loop>
  foreach ([<one_callee>, <one_callee>] as <fresh#1>) { <fresh#1>(<argument>);
    <statement+loop?50> <scalar_variable> = <fresh#1>(<scalar_place>); }
  <machine>  <scanner>  <skipper>
loop main:
  foreach (produce(<scalar>, $time) as <scalar_variable> => <scalar_place>) <block+loop>
trips:
  0  1  2  3  3  4  ($time & 3)  (<whole> & 3)  count(<array_variable>) % 4
stride:
  1  2  ($time & 1)
machine:
  <fresh#2> = 0; for (<counter#1> = 0; <counter#1> < 5; <counter#1>++) { switch (<fresh#2>) {
    case 0: <case> <fresh#2> = <state>; break; case 1: <case> <fresh#2> = <state>; continue 2;
    case 2: <fresh#2> = <state>; case 3: <case> break; case 4: break 2; default: <fresh#2> = 1; }
    <statement+loop?50> }
  <fresh#2> = 'a'; for (<counter#1> = 0; <counter#1> < 4; <counter#1>++) { switch (<fresh#2>) {
    case 'a': <fresh#2> = <test> ? 'b' : 'c'; break; case 'b': <case> <fresh#2> = 'a'; break;
    default: <case> } }
state:
  0  1  2  3  <test> ? 1 : 4  (<whole>) & 7
scanner:
  <fresh#2> = substr(<text> . 'a1,', 0, 6); <counter#1> = 0;
    while (<counter#1> < strlen(<fresh#2>)) { <text_variable#3> = <fresh#2>[<counter#1>++];
    if (<text_variable#3> <comparison> <text_literal>) { <counter#1> += <stride>; continue; }
    <statement+loop> }
  <fresh#2> = substr(<text> . 'ab1', 0, 6); <fresh#4> = 0; for (<counter#1> = 0;
    isset(<fresh#2>[<counter#1>]); <counter#1>++) {
    <whole_variable#3> = (<whole_variable#3> << <shift> | ord(<fresh#2>[<counter#1>])) &
    <whole_literal>; if ((<fresh#4> += 3) >= 5) { <fresh#4> -= 5;
    <text_variable> .= chr(<whole_variable#3> >> <fresh#4> & 127); } <statement+loop?50> }
// An inner loop measures a run, which is mostly short, and the outer one goes on after it.
skipper:
  for (<counter#1> = 0; <counter#1> < 6; <counter#1>++) { <fresh#2> = <run_length>; <branch+loop?50>
    for (<fresh#3> = 1; <fresh#3> < <fresh#2>; <fresh#3>++); <counter#1> += <fresh#3> - 1;
    <statement+loop?50> <whole_variable><step>; }
  <counter#1> = 0; while (<counter#1> < 6) { <fresh#2> = <run_length>; <fresh#3> = 0;
    while (<fresh#3> < <fresh#2>) { <fresh#3>++; } <branch-loop?50> <counter#1> += <fresh#3> + 1;
    <whole_variable><step>; }
run_length:
  (<late>) ? 3 : 1  (<late>) ? 2 : 0  [1, 1, 1, 3][<phase>]  [0, 0, 2, 1][<phase>]  <trips>

// Each of these keeps the optimizer from much of its function.
rarity:
  try <block> catch (\Error) <block>  try { <statement> <statement> } catch (\Throwable <fresh>) { }
  try <block> finally <block-loop>  try <block> catch (\Exception) <block> finally <block-loop>
  if (<late>) { throw new \Exception(); }  nothing(<any>);  echo <scalar>, ' ';
  assert(<test> || true);  ${hide('given')} = <scalar>;  <array_variable> = compact('given');
  <fresh> = <callee>;  print <text>;  if (<late>) { give_up(<any>); }
  if (<late>) { gc_collect_cycles(); }  extract(['given' => <scalar>]);
  <fresh#1> = 'spare'; ${<fresh#1>}[<key>] = <scalar>; <scalar_variable> = ${<fresh#1>}[0] ?? 0;
    unset(${<fresh#1>}[<key>]);
  <fresh#1> = 'given'; <scalar_variable> = isset(${<fresh#1>}) ? ${<fresh#1>}<step> : 0;
  try { return_through(<any>); } catch (\Throwable) { <statement> }
  <scalar_variable> = (new class (<scalar>) extends Plain { function __construct(public $inner) {}
    })->inner;
rarity main:
  try { <statement> <statement> } catch (\Throwable) { $kept[] = [<results>]; }
rarity function:
  try { <statement> if (<test>) { return <any>; } } finally <block-loop>
rarity 805:
  (void) outdated(<scalar>);
rarity 806:
  printf('%s:%d ', <text>, <scalar>);  printf('%s%% %s ', <any>, <scalar_place><step>);

// Inside a typed program

bare_piece:
  $kept = []; <setup> <statements> $kept[] = [<results>];
caught_piece:
  $kept = []; try { <setup> <statements> } catch (\Throwable $thrown) {
    $kept[] = $thrown->getLine(); } $kept[] = [<results>];

// Inside anybody's program, which has set `$given`. That may hold what cannot be serialized.

guest_piece:
  $time = $GLOBALS['wild_time'] = (($GLOBALS['wild_time'] ?? 0) + 1) % 160; <caught_piece>
    echo json_encode($kept, JSON_PARTIAL_OUTPUT_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION), "\n";

// The bodies of functions that have `$given` and `$time`

callee_body:
  <quiet_body+own+function-main-loop-generator>
quiet_body:
  <setup> <statement?70> <statement?30> return <any>;
  <setup> <statement> <statement?50> return [<results>];
generator_body:
  <setup> yield <scalar>; <statement> yield <any>;  <setup> <loop> return yield <scalar>;
  <setup> try { yield <scalar>; <statement> yield; } finally { $GLOBALS['shared'] = $time; }
hot_body:
  $kept = []; <setup> <statements> return [$kept, <results>];
  $kept = []; <setup> <statements> <keep> return $kept;

// A whole program, less its declarations

program:
  <policy> <hot_code>
// Warnings are mostly hidden, as few bugs show only in them. A handler can change what is in use.
policy:
  error_reporting(0);  error_reporting(0);  error_reporting(0);  error_reporting(0);
  error_reporting(0);  set_error_handler(function () { echo '!'; });
  set_error_handler(fn () => $GLOBALS['time'] < 130 || throw new \Exception());
  error_reporting(E_ALL & ~E_DEPRECATED);
hot_code:
  function hot(<given>, <time>) { <hot_body+own+main+function> }
    <each_time> <try> hot(<input>, $time) <caught> }
  function hot(<given>, <time>) { <hot_body+own+main+function> }
    <each_time> <try> hot(<input>, $time) <caught> }
  function hot(<given>) { <hot_loop+own+main+function> } <each_spell> <try> hot(<input>) <caught> }
  function hot(<given>, <time>, $end) { <spell_loop+own+main+function> }
    <each_spell> <try> hot(<input>, $time, $time + <spell>) <caught> }
  function hot(<given>, <time>, $end) { <spell_loop+own+main+function> }
    <each_spell> <try> hot(<input>, $time, $time + <spell>) <caught> }
  <hot_class>  <hot_class>  <top_level_loop+own+main>  <top_level_loop+own+main>
hot_class:
  class Runner extends <class_name> { <hot_method> } class Deputy extends Runner { <override> }
    <each_time> <try> (<late> ? new Deputy() : new Runner())->hot(<input>, $time) <caught> }
  trait Hot { <hot_method> } class Runner extends Sample { use Hot; }
    class Deputy extends <class_name> { use Hot; <override> }
    <each_time> <try> (<late> ? new Deputy() : new Runner())->hot(<input>, $time) <caught> }
hot_method:
  function hot(<given>, <time>) { <hot_body+own+main+function+method> }
override:
  <subclass_member?70>
hot_loop:
  $kept = []; $time = 0; <setup> for ($time = 0; $time < 160; <tick>) {
    <refresh> <statements+loop> <statements+loop?40> } return [$kept, <results>];
spell_loop:
  $kept = []; <setup> for (; $time < $end; <tick_first>) {
    <refresh> <statements+loop> <statements+loop?40> } return [$kept, <results>];
  $kept = []; <setup> do { <refresh> <statements+loop> } while (<tick_first> < $end);
    return [$kept, <results>];
  $kept = []; <setup> while (<tick_first> < $end) { <refresh> try { <statements+loop> }
    catch (\Throwable) { $kept[] = <after_catch>; } } return [$kept, <results>];
after_catch:
  $time  [$time, <results>]
// A `try` would keep the optimizer from all of it.
top_level_loop:
  set_exception_handler(function () { echo serialize($GLOBALS['kept']); }); $kept = [];
    $given = $time = 0; <setup> for ($time = 0; $time < 160; <tick>) { $given = <input>;
    <refresh> <statements+loop> } echo serialize([$kept, <results>]), "\n";
given:
  $given  $given  mixed $given  int|float|null $given  ?float $given  $given = 0
time:
  $time  int $time
input:
  <scalar_literal>  (<late>) ? <scalar_literal> : <scalar_literal>  $time  $time / 4
  [<scalar_literal>, <scalar_literal>, <scalar_literal>, <any_literal>][<phase>]
each_time:
  for ($time = 0; $time < 160; <tick>) {
each_spell:
  for ($time = 0; $time < 160; $time += <spell>) {
try:
  try { echo serialize(
caught:
  ), "\n"; } catch (\Throwable $thrown) { echo get_class($thrown), "\n"; }
)";

}  // namespace offtrace::fuzz::wild
