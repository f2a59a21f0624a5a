// The forms of wild expressions and places. grammar.h explains the notation.
//
// All wild code can read `$time`, which counts to 160 as the code gets hot, and `$given`.
#pragma once

#include <string_view>

namespace offtrace::fuzz::wild {

inline constexpr std::string_view kValueForms = R"(
// Literals

small_literal:
  0  0  1  1  2  3  -1  4  7  8
whole_literal:
  <small_literal>  <small_literal>  <small_literal>  <wide_literal>
wide_literal:
  -2  16  31  32  63  64  127  255  256  65535  0x7fffffff  0x80000000  0xffffffff  0x100000000
  -0x80000000  0x4000000000000000  PHP_INT_MAX  PHP_INT_MAX  PHP_INT_MIN  (PHP_INT_MAX - 1)
  (PHP_INT_MIN + 1)  (PHP_INT_MAX - 100)  (PHP_INT_MIN + 100)
float_literal:
  0.0  -0.0  1.0  -1.0  2.0  0.5  1.5  -2.5  1e30  9007199254740992.0  INF  NAN
scalar_literal:
  <whole_literal>  <whole_literal>  <float_literal>  <float_literal>  <odd_literal>
odd_literal:
  null  null  false  true  '1'  '1.5'  '0'
text_literal:
  ''  'a'  'a'  'ab'  'Az'  '0'  '12'  '1e1'  ' 1'  '9 lives'  '-3'  'a,b=12;c'  'loose'
array_literal:
  []  []  [0]  [1, 2, 3]  [0, 1, 2, 3]  [1.5, 2.5]  [1 => 1, 0 => 2]  ['a' => 1]  [0, 'a' => 'b']
  [null, false]  [[1], [2, 3]]  [2 => 1]  [-1 => 1]  ['1', 'a']  ['inner' => []]  ['' => 0]
  [PHP_INT_MAX => 1]  [<scalar_literal>, <scalar_literal>]
object_literal:
  new Sample()  new Sample()  new Subsample()  new Subsample()  new Cousin()  new Plain()
  new Plain()  new \stdClass()  (object) ['loose' => 1, 'whole' => 2]  new Crate()
object_literal 804:
  lazy(<class_name>::class)
any_literal:
  <scalar_literal>  <scalar_literal>  <text_literal>  <array_literal>
constant:
  FIXED  DEFINED  MISSING  FILE_TEXT  Sample::LIMIT  Subsample::LIMIT  PHP_INT_SIZE  M_PI  E_ALL
  \constant('PHP_EOL')
constant method:
  self::LIMIT  static::LIMIT  parent::LIMIT
constant 803:
  Sample::{'LIMIT'}

// First values. What a compiler knows of one runs from its value, through its type, to nothing.

late:
  $time > 140  $time == 150  $time >= 70  $time % 16 == 15  $time & 1  $time % 3  $time < 130
phase:
  $time & 3  $time >> 6  ($time >> 2) & 3  intdiv($time, 50) & 3
whole_start value:
  <whole_literal>  <whole_literal>  $time  $time & <whole_literal>  $time % 7  $time - 80
  (<late>) ? <whole_literal> : <whole_literal>  (int) $given  to_int($time)
  PHP_INT_MAX - 150 + $time  PHP_INT_MIN + 150 - $time
  [<whole_literal#1>, <whole_literal#1>, 1, <whole_literal>][<phase>]
scalar_start value:
  <scalar_literal>  <scalar_literal>  <float_literal>  <whole_start>  $given  $given  $time / 2
  (float) $time  (<late>) ? <scalar_literal> : <scalar_literal>  hide(<scalar_literal>)
  [<scalar_literal#1>, <scalar_literal#1>, <scalar_literal>, <any_literal>][<phase>]
  [1, 0.5, null, false, true, '1', 'a', [], STDIN, new Plain()][$time % 10]
text_start value:
  <text_literal>  <text_literal>  (<late>) ? <text_literal> : <text_literal>  (string) $time
  'a' . ($time & 3)  hide(<text_literal>)  (<late>) ? <any_literal> : <text_literal>
array_start value:
  <array_literal>  <array_literal>  []  (<late>) ? <array_literal> : <array_literal>
  [$time, $given]  ['a' => $given, 1 => $time]  hide(<array_literal>)
  (<late>) ? <array_like> : <array_literal>  <array_like>  range(0, $time & 3)
  [[$time], ['a' => $given]]
array_like:
  null  null  false  new Crate()  new Crate()  new \ArrayObject([1, 2])  'abc'  1
object_start value:
  <object_literal>  <object_literal>  (<late>) ? <object_literal> : <object_literal>
  hide(<object_literal>)  (<late>) ? null : <object_literal>  kept_sample()
object_start method:
  $this  clone $this  new static()

// Places

whole_place leaf:
  <whole_variable>
whole_place:
  <whole_variable>  <whole_variable>  <holder>->whole  <holder>->wide  <class>::$count
  <array_variable>[<small>]
scalar_place leaf:
  <scalar_variable>  <scalar_variable>  <scalar_variable>  <whole_variable>
scalar_place:
  <array_place>[<key>]  <array_place>[<key>]  <array_variable>[<key>]  <holder>-><member>
  <holder>-><member>  <holder>-><member>  <holder>->{<member_name>}  <class>::$<static_member>
  <class>::$<static_member>  <class>::${<static_name>}  <holder>->next-><member>  $GLOBALS['shared']
  <array_variable>[<key>]-><member>  <class>::$list[<key>]  (<class_text>)::${<static_name>}
array_place leaf:
  <array_variable>
array_place:
  <array_variable>  <array_variable>  <array_variable>['inner']  <array_variable>[<key>]
  <holder>->items  <holder>-><member>  <class>::$list  <array_variable>  $GLOBALS['table']
any_place:
  <scalar_place>  <scalar_place>  <array_place>  <text_variable>
holder:
  <object_variable>
holder method:
  $this  $this
member:
  loose  loose  whole  whole  wide  late  real  either  number  hidden  guarded  extra  fixed
// A name that goes through a variable becomes a constant only once the optimizer has run.
member_name:
  'loose'  'whole'  (<test>) ? 'real' : 'either'  <text_variable>  hide('wide')  'ext' . 'ra'  1
  <fresh> = '<member>'
static_member:
  count  count  total  edge  vague
static_name:
  'count'  (<test>) ? 'count' : 'vague'  hide('total')  <fresh> = '<static_member>'
class_name:
  Sample  Subsample  Cousin
class:
  Sample  Sample  Subsample  Cousin  <object_variable>  (<class_text>)
class method:
  self  self  static  static  parent
class_text:
  Sample::class  (<test>) ? Sample::class : <class_name>::class  hide(<class_name>::class)
  <fresh> = <class_name>::class
small value:
  <small_literal>  <clock> & 3  <whole_variable> & 3  <clock> % 3
key value leaf:
  <small_literal>  <small_literal>  <small>  <small>  'a'  '1'  <whole_variable>  <text_variable>
  <scalar_variable>  <scalar_literal>  <text_literal>  <variable>
key:
  <whole>  <scalar>  <text>  <small> + 1  <fresh> = <text_literal>

// Operators

int_operator:
  +  +  +  -  -  -  *  *  &  &  |  ^  ^
operator:
  +  +  -  -  *  *  /  %  **  <<  >>  &  |  ^
comparison:
  ==  !=  ===  !==  <  <=  >  >=
step:
  ++  --

// Values

whole value leaf:
  <whole_variable>  <whole_variable>  <whole_variable>  <whole_literal>  <clock>
whole:
  <whole> <int_operator> <whole>  <whole> <int_operator> <whole>
  <whole> <int_operator> <whole_literal>  <whole_literal> <int_operator> <whole>
  <whole#1> <int_operator> <whole#1>
  (<whole#1> <int_operator#2> <whole>) <int_operator#2> <whole#1>
  (<whole#1> <int_operator> <whole>) <int_operator> <whole#1>
  <whole#1> <int_operator> (<whole> <int_operator> <whole#1>)
  (<whole> <int_operator#1> <whole_literal>) <int_operator#1> <whole_literal>
  (<whole> <int_operator> <whole_literal>) <int_operator> <whole_literal>
  <whole_literal> <int_operator> (<whole_literal> <int_operator> <whole>)  <whole> % <divisor>
  <whole> % (<whole> | 1)  <whole> << <shift>  <whole> >> <shift>
  (<whole> << <shift#1>) >> <shift#1>  (<whole> >> <shift>) & <whole_literal>  -<whole>  ~<whole>
  <whole> << <shift#1> | <whole> >> (64 - <shift#1>)  intdiv(<whole>, <divisor>)  abs(<whole>)
  (int) <scalar>  (int) <test>  <test> ? <whole> : <whole>  <test> ? 1 : 0  <whole> <=> <whole>
  <whole#1> <comparison> <whole#2> ? <whole#1> : <whole#2>  min(<whole>, <whole>)  <whole_place>
  <whole_place><step>  <step><whole_place>  <whole_place> = <whole>  strlen(<text>)  count(<array>)
  <whole_place> <int_operator>= <whole>  ord(<text>)  (int) <whole_variable>
  (int) (<whole> <int_operator> <whole_literal>)  max(<whole>, <whole_literal>)
  [<whole_literal>, 1, 2, <whole_literal>][<small>]
divisor:
  1  2  3  4  7  8  -1  -2  256  0x100000000  PHP_INT_MAX  PHP_INT_MIN
shift:
  0  1  2  3  8  31  32  63  64  (<whole> & 7)  (<whole> & 127)

scalar value leaf:
  <scalar_variable>  <scalar_variable>  <scalar_variable>  <whole_variable>  <scalar_literal>
  <scalar_literal>  <clock>  <float_literal>  <any_literal>
scalar:
  <arithmetic>  <arithmetic>  <reading>  <writing>  <choice>  <call>  <builtin>  <test>
arithmetic:
  <scalar> <operator> <scalar>  <scalar> <operator> <scalar>  <scalar> <operator> <scalar_literal>
  <scalar_literal> <operator> <scalar>  <scalar#1> <operator> <scalar#1>  -<scalar>  +<scalar>
  (<scalar> <operator> <scalar_literal>) <operator> <scalar_literal>  <whole>  <whole>
  (float) <scalar> <operator> <float_literal>  <float_literal> <operator> (float) <scalar>
  (float) <whole> <operator> (float) <whole>  <whole> / <divisor>  (int) <any>  (float) <any>
  <any> <=> <any>  ~<scalar>  <any> <operator> <any>
reading:
  <scalar_place>  <scalar_place>  <scalar_place> ?? <scalar>  <array>[<key>]
  <array>[<key>] ?? <scalar>  <array>[<key>][<key>] ?? <scalar>  <object>?-><member>
  <object>?->next?-><member> ?? <scalar>  <object>-><member>  <object>-><member> ?? <scalar>
  @<scalar_place>  <constant>  <constant>  <class>::LIMIT  <class>::TABLE[<small>]  <text>[<key>]
  <variable>[<key>]  <text>[<any>] ?? 0  <array>[<any>]  <object>->{<member_name>} ?? <scalar>
reading function:
  func_num_args()  func_get_args()[0]  array_slice(func_get_args(), 1)[0] ?? 0
reading generator:
  yield <scalar>  yield  yield <key> => <any>  yield from <array>
reading 801:
  Rank::Low->value  Rank::from(<clock> & 1)->name  Rank::tryFrom(<whole>)?->value
writing:
  <scalar_place> = <scalar>  <scalar_place> <operator>= <scalar>  <scalar_place><step>
  <step><scalar_place>  <scalar_place> ??= <scalar>  <array_place>[] = <scalar>
  <scalar_place> = <variable>  <scalar_place> = <any_literal>  <any_place> .= <scalar>
  <array_place>[] <operator>= <scalar>  <array_place>[]<step>  <scalar_place> = &<scalar_place>
  <array_place>[][<key>] = <any>  <array_place>[<key>] = <any_literal>
  <array_place>[] = &<scalar_place>  <holder>-><member> <operator>= <any_literal>
  <class>::$<static_member> = <any_literal>  <class>::$<static_member> <operator>= <scalar>
  <array_place>[<key>] <operator>= <any_literal>  <holder>-><member><step>  <step><holder>-><member>
  <holder>-><member> = <any>
variable:
  <scalar_variable>  <text_variable>  <array_variable>  <object_variable>
choice:
  <test> ? <scalar> : <scalar>  <test> ? <scalar> : <any>  <scalar> ?: <scalar>  <any> ?? <scalar>
  match (<scalar>) { 0, 1 => <scalar>, 2, 63 => <scalar>, default => <scalar> }
  match (<whole> & 3) { 0 => <scalar>, 1 => <scalar>, 2, 3 => <scalar> }
  match (<any>) { 'a' => <scalar>, '1', 1 => <scalar>, default => <scalar> }
  match (<any>) { <scalar> => <scalar>, null => <scalar> }
  match (true) { <test> => <scalar>, default => <scalar> }
  <numeric#1> <comparison> <numeric#2> ? <numeric#1> : <numeric#2>
  <numeric#1> <comparison> <zero> ? -<numeric#1> : <numeric#1>
  <numeric#1> <comparison> <zero> ? <numeric#1> : <zero> - <numeric#1>
  (<late>) ? throw new \Exception() : <scalar>
numeric value:
  <whole_variable>  <scalar_variable>  (float) <scalar_variable>  $time / 4.0  $time - 80
zero:
  0  0.0
builtin:
  abs(<scalar>)  min(<scalar>, <scalar>)  max(<scalar>, <any>)  max(<array>)  round(<scalar>)
  floor(<scalar>)  fmod(<scalar>, 3)  sqrt(<scalar>)  intval(<text>)  floatval(<any>)
  boolval(<any>)  strpos(<text>, <text>)  strpos(<text>, 'a', 0)  strcmp(<text>, <text>)
  array_sum(<array>)  array_search(<scalar>, <array>)  array_pop(<array_place>)
  array_shift(<array_place>)  array_push(<array_place>, <scalar>)  end(<array_place>)  key(<array>)
  array_key_last(<array>)  preg_match('/a(b)?/', <text>, <array_place>)  preg_match('/\d/', <text>)
  strlen(<any>)  sizeof(<any>)  pow(<scalar>, 2)  version_compare(<text>, '1')
  strncmp(<text>, <text>, <small>)
builtin 805:
  <scalar> |> abs(...)  <any> |> hide(...) |> (fn ($value) => $value ?? 0)
builtin 806:
  clamp(<scalar>, <small_literal>, <whole_literal>)  <scalar> |> first_of(?, <scalar>)
  array_map(<named_callee>, <array>)[<small>] ?? <scalar>  <partial>(<argument>)

// Calls

call:
  as_int(<scalar>)  as_float(<scalar>)  as_number(<scalar>)  to_int(<scalar>)  to_float(<scalar>)
  checked(<any>)  just_one(<any>)  first_of(<scalar?80>)  first_of(<scalar>, <any>)  hide(<any>)
  first_of(...<array_variable>)  first_of(second: <scalar>)  overwrite(<scalar_place>, <scalar>)
  count_of(<arguments>)  count_of(<scalar>, more: <any>)  last_of(<many_arguments>)
  descend(<small>, <scalar>)  <holder>->peek()  <object>?->peek()  <holder>->poke(<scalar>)
  <holder>->poke(value: <scalar>)  <class>::make()-><member>  <class>::tell(<scalar_place>)
  <holder>->tell(<scalar_place>)  <holder>->relay(<scalar_place>)  <class>::forward(<scalar>)
  <holder>->{<method_name>}(<scalar_place>)  <class>::{<method_name>}(<scalar_place>)
  <class>::missing(<arguments>)  bump(hide(<scalar>))  checked(<array>)[<key>] = <scalar>
  <holder>->missing(<arguments>)  <callee>(<arguments>)  <callee>(<arguments>)
  <callee>(<scalar_place>)  <callee>(<many_arguments>)  <callee>(value: <scalar_place>)
  call_user_func(<callee>, <arguments>)  call_user_func_array(<callee>, <array>)  outdated(<scalar>)
  call_user_func_array(<callee>, array_slice(<array>, 1))  array_map(<callee>, <array>)[0] ?? null
call method:
  $this->poke($this-><member>)  $this->tell($this-><member>)  <scope>::tell(<scalar_place>)
call main:
  helper(<scalar>, $time)  <holder>->act(<scalar>, $time)  <closure>(<scalar>, $time)
  <bound_closure>->call(<object>, <scalar>, $time)  produce(<scalar>, $time)->current()
  \Closure::bind(<bound_closure>, <object>, <class_text>)(<scalar>, $time)
arguments:
  <argument>  <argument>, <argument>  <argument>, <argument>, <argument>
  <argument>, ...<array_variable>
argument:
  <scalar_place>  <scalar_place>  <scalar>  <any>  <array_place>  hide(<scalar>)
many_arguments:
  <argument>, 1, 2, 3, <scalar>, 5, 6, 7, 8, 9, 10, <argument>, <argument>, <scalar_place>
method_name:
  'tell'  (<test>) ? 'tell' : 'poke'  hide('tell')  <text_variable>  <fresh> = 'tell'
callee value:
  <one_callee>  (<late>) ? <one_callee> : <one_callee>  <test> ? <one_callee> : <one_callee>
  [<one_callee>, <one_callee>][<clock> & 1]
one_callee value:
  __NAMESPACE__ . '\hide'  __NAMESPACE__ . '\bump'  __NAMESPACE__ . '\last_of'  'abs'  'max'
  fn ($value = 0) => $value  static fn (&$value) => $value<step>  fn (...$value) => count($value)
  function (&...$all) { return $all[count($all) - 1] = 1; }  fn ($value) => <scalar_variable>
  function ($value) use (&<scalar_variable#1>) { return <scalar_variable#1> = $value; }
  function ($value) use (<scalar_variable#1>) { static $sum = 0;
    return ++$sum + <scalar_variable#1>; }
  <object_variable>  [<object_variable>, 'tell']  [<class_text>, 'tell']
  Sample::class . '::forward'  <fresh> = __NAMESPACE__ . '\hide'  [<object_variable>, 'missing']
  [<class_text>, 'missing']
one_callee method:
  fn ($value) => $this-><member>  fn ($value) => <scope>::tell($value)
one_callee 801:
  <named_callee>  <named_callee>  <named_callee>  <named_callee>  <named_callee>  <named_callee>
named_callee 801:
  hide(...)  bump(...)  abs(...)  <holder>->tell(...)  <class>::tell(...)  <holder>->missing(...)
  as_int(...)  intval(...)  <holder>->poke(...)
one_callee 806:
  <partial>  <partial>  <partial>  <partial>  static fn ($value = 0) => <scalar_literal>
  static function ($value = 0) { return static::class; }
named_callee 806:
  <partial>  <partial>  <partial>
partial value 806:
  first_of(?, <scalar>)  first_of(<scalar>, ...)  first_of(second: ?)  overwrite(?, <scalar>)
  overwrite(<scalar_place>, ?)  count_of(<any>, ?, ...)  max(?, <scalar>)  <holder>->poke(?)
  <class>::tell(?)  <holder>->missing(?, <scalar>)  <one_callee>(?)  descend(<small>, ?)
scope:
  self  static  parent
closure value:
  function ($given, $time) { <callee_body> }
  static function ($given, int $time) { <callee_body-method> }
bound_closure value:
  function ($given, $time) { <callee_body+method> }

test value leaf:
  <scalar_variable>  <late>  <late>  <clock> <comparison> <small_literal>
  <whole_variable> <comparison> <whole_literal>  <scalar_variable> <comparison> <scalar_literal>
test:
  <compared>  <compared>  <compared>  <logic>  <presence>  <classification>
compared:
  <whole> <comparison> <whole>  <whole> <comparison> <whole_literal>
  <whole_literal> <comparison> <whole>  <scalar> <comparison> <scalar>
  <scalar> <comparison> <scalar_literal>  <any> <comparison> <any>
  <scalar_literal> <comparison> <scalar>  <text> <comparison> <text>
  <scalar#1> <comparison> <scalar#1>  (float) <scalar> <comparison> <float_literal>
  <whole> <comparison> (float) <scalar>  <any> === null  <any> !== <any_literal>  <array> === []
  <array> != []  <text> === ''  (<whole> & <whole_literal>) == 0
  <variable> <comparison> <variable>  <scalar_place> <comparison> <odd_literal>
  <whole#1> >= <whole_literal> && <whole#1> <comparison> <whole_literal>
  <test> <comparison> <odd_literal>
logic:
  !<any>  !<test>  (bool) <any>  <test> && <test>  <test> || <test>  <test> xor <test>
  <any> && <any>  <any> || <any>  <test#1> && (<test> || <test#1>)
presence:
  isset(<any_place>)  isset(<array>[<key>])  isset(<text>[<key>])  isset(<array>[<key>][<key>])
  isset(<object>?-><member>)  isset(<object>?->next?->items[<key>])  empty(<object>?-><member>)
  empty(<any_place>)  empty(<array>[<key>])  empty(<text>[<key>])  isset(<array_variable>[<any>])
  array_key_exists(<key>, <array>)  in_array(<scalar>, <array>)  in_array(<any>, ['a', 'ab'])
  in_array(<any>, [0, 1, 2], true)  in_array(<any>, <array_literal>, <test>)
  str_contains(<text>, <text>)  property_exists(<object>, <member_name>)  defined('DEFINED')
  defined('MISSING')  function_exists('strlen')  is_callable('missing')
  extension_loaded('standard')  class_exists(<text>)  isset(<text>[<any>])
  isset(<variable>[<variable>])  empty(<object>->{<member_name>})  isset(<array>[<key>]-><member>)
presence method:
  isset($this)
classification:
  is_int(<any>)  is_float(<any>)  is_string(<any>)  is_array(<any>)  is_bool(<any>)  is_null(<any>)
  is_scalar(<any>)  is_object(<any>)  is_numeric(<any>)  is_resource(<any>)  !is_int(<scalar_place>)
  <any> instanceof (<class_text>)  <any> instanceof <class>  <object> instanceof Marked
  gettype(<any>) === 'integer'

text value leaf:
  <text_variable>  <text_variable>  <text_literal>
text:
  <text> . <scalar>  <scalar> . <text>  <text> . <text>  <scalar> . ''  '' . <any>  (string) <any>
  "{<scalar_variable>}"  "{<text_variable>}-{<scalar_variable>}-{<whole_variable>}"  "a{<variable>}"
  <text_variable> .= <scalar>  <text_variable> .= <text>  <text_variable> = <text>
  <text_variable><step>  <text>[<key>] ?? <text>  <text>[<small>]  'abcd'[<small>]
  <text_variable>[<small>] = <text>  <text_variable>[(<late>) ? <any_literal> : 0] = <any>
  <text> | <text>  ~<text>  <test> ? <text> : <text>  as_text(<scalar>)  gettype(<any>)
  <object_variable>::class  get_class(<object>)  dirname('/a/b')  sprintf('%s:%d', <text>, <scalar>)
  substr(<text>, <small>)  substr(<text>, <small>, 1)  trim(<text>)  implode(',', <array>)
  str_replace('a', <text>, <text>)  strtr(<text>, 'a', 'b')  chr(<whole> & 255)
  str_repeat(<text>, <small> & 3)  strtolower(<text>)  serialize(<scalar>)  dechex(<whole>)
text method:
  static::class  get_called_class()  parent::class

array value leaf:
  <array_variable>  <array_variable>  <array_variable>  <array_literal>
array:
  [<any>]  [<scalar>, <scalar>]  [<key> => <any>]  [<scalar>, <key> => <scalar>]  [&<scalar_place>]
  ['a' => <scalar>, <scalar_variable> => 1, 2]  [...<array_variable>, <scalar>]  <array> + <array>
  [<key> => <scalar>, ...<array_literal>]  <array_place> += <array>  <array_place> = <array>
  <array_place>  (array) <any>  <test> ? <array> : <array>  <array> ?: <array>
  [<any_literal>, ...[<scalar_literal>]]  [<scalar_literal> => <any_literal>, <any_literal>]
  array_merge(<array>, <array>)  array_slice(<array>, <small>)  array_keys(<array>)
  array_reverse(<array>, true)  array_values(<array>)  get_object_vars(<object>)
  explode('a', <text>)  range(<small>, <range_end>)  array_flip(<array>)
  range(<range_end>, <small>, <range_step>)  array_fill(<small>, 2, <any>)
array 801:
  array_map(<named_callee>, <array>)
range_end:
  <small>  2.5  '3'  <test> ? 1 : 1.5
range_step:
  1  0.5  hide(1)

object value leaf:
  <holder>
object:
  <object_literal>  <object_literal>  clone <object>  <test> ? <object> : <object>  (object) <any>
  <object_variable> = <object>  <holder>->with(<scalar>)  new <class>(<argument?50>)
  <holder>->next = <object>  <class>::make()
object 805:
  clone(<object>, ['<member>' => <scalar>])

any:
  <scalar>  <scalar>  <whole>  <text>  <array>  <object>
)";

}  // namespace offtrace::fuzz::wild
