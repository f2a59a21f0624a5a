// What wild code can name. grammar.h explains the notation.
//
// Each program has other versions of these, and two classes that have the same member seldom have
// it alike: one site then meets values and references, hooks and slots, methods and static methods.
#pragma once

#include <string_view>

namespace offtrace::fuzz::wild {

inline constexpr std::string_view kDeclarationForms = R"(
@FIXED:
  const FIXED = <any_literal>;
@DEFINED:
  define('DEFINED', <scalar_literal>);

@hide:
  function hide($value) { return $value; }  if (true) { function hide($value) { return $value; } }
@as_int:
  function as_int(int $value) { return $value; }
@as_float:
  function as_float(?float $value) { return $value; }
@as_number:
  function as_number(int|float|null $value) { return $value; }
@as_text:
  function as_text(?string $value) { return $value; }
@to_int:
  function to_int($value): ?int { return $value; }
  function to_int($value): int { return (int) $value; }
@to_float:
  function to_float($value): float|bool|null { return $value; }
@checked:
  function checked(<type?70> $value): <type> { return $value; }
  function checked(<type#1> $value): <type#1> { return $value; }
  function &checked(<type?70> $value): <type> { return $value; }
  function checked($value): <class_type> { return $value ? new Subsample() : new <class_name>(); }
  function checked($value): <class_type> { return new <class_name>(); }
  function checked($value): <class_type> { $made = new Plain();
    return $value ? $made : new Founder(); }
  function checked(<class_name> $value): <class_type> { return $value; }
type:
  int  float  ?int  string  bool  array  mixed  mixed  int|float  int|string|null  ?array  object
  iterable  int|float|string|bool|array|object|null  <class_type>
class_type:
  Plain|Founder  Plain|Elder|null  Sample  ?Sample  Sample|Cousin  Marked|int  Elder
  Cousin|Marked|null  Plain|Sample|Founder
class_type 801:
  Marked&Elder
class_type 802:
  (Marked&Elder)|Cousin
@just_one:
  function just_one($ignored) { return 1; }
  function just_one($ignored = 0) { return <any_literal>; }
@nothing:
  function nothing($ignored): void {}
@give_up:
  function give_up($ignored) { throw new \Exception(); }
@give_up 801:
  function give_up($value): never { if ($value) { throw new \Exception(); } }
@return_through:
  function return_through($value) { try { return [$value, 1 % $value]; } finally { $value = 0; } }
  function return_through($value) { foreach ([$value, 1] as $each) { try { return $each; }
    finally { if (!$each) { throw new \Exception(); } } } }
@first_of:
  function first_of($first = <constant>, $second = 0.5) { return $first ?? $second; }
  function first_of(int|float|string|null $first = 1, ?float $second = null) {
    return $second ?? $first; }
@first_of 801:
  function first_of($first = null, $second = new Plain()) { return $first ?? $second->loose; }
@count_of:
  function count_of(...$values) { return count($values); }
  function count_of() { return func_num_args(); }
  function count_of($first, int|float|array ...$values) { return $values; }
@last_of:
  function last_of($value, $b = 0, $c = 0, $d = 0, $e = 0, $f = 0, $g = 0, $h = 0, $i = 0, $j = 0,
    $k = 0, $l = 0, $m = 0, <by?60>$last = 0) { return $last<step>; }
by:
  &
@overwrite:
  function overwrite(&$place, $value) { $old = $place; $place = $value; return $old; }
@bump:
  function bump(&$value) { return $value<step>; }
  function bump(?int &$value) { return $value += 1; }
@descend:
  function descend($depth, $value) {
    return $depth > 0 ? descend($depth - 1, $value) <operator> <small_literal> : $value; }
  function descend(int $depth, $value) { if ($depth < 1) { return $value; }
    return descend($depth - 1, $value <operator> 1); }
  function descend($depth, $value) {
    return $depth < 1 ? 1 : descend($depth - 1, $value) + descend($depth - 2, $value); }
@outdated:
  <warning_attribute> function outdated($value) { return $value; }
warning_attribute:
  #[\Deprecated]  #[\NoDiscard]  #[\Deprecated] #[\NoDiscard]
@kept_sample:
  function kept_sample() { static $kept; return $kept ??= new <class_name>(); }
@helper:
  function helper(<given>, <time>) { <callee_body> }
@produce:
  function produce($given, $time) { <generator_body+own+function+generator> }
@lazy 804:
  function lazy($class) { return (new \ReflectionClass($class))->newLazyGhost(function ($object) {
    <initializer> }); }
  function lazy($class) { return (new \ReflectionClass($class))->newLazyProxy(fn () => new
    $class()); }
  function lazy($class) { $object = (new \ReflectionClass($class))->newLazyProxy(fn () => new
    $class()); $object->loose = <scalar_literal>; return $object; }
initializer:
  $object->loose = <scalar_literal>;  $object->whole = 5;  $object->extra = 1; unset($object->wide);

@Rank 801:
  enum Rank: int { case Low = 0; case High = 1; }
@Marked:
  interface Marked {}
@Plain:
  <open> class Plain { public $loose = <scalar_literal>; public $either; <whole_property?40> }
@Crate:
  class Crate implements \ArrayAccess, \Countable { public $items = [1, 'inner' => []];
    public $loose; function <by?40>offsetGet($key): mixed { $this->items[$key] ??= <any_literal>;
    return $this->items[$key]; } function offsetSet($key, $value): void {
    $this->items[$key] = $value; } function offsetExists($key): bool {
    return isset($this->items[$key]); } function offsetUnset($key): void {
    unset($this->items[$key]); } function count(): int { return count($this->items); } }
@Shelf:
  class Shelf implements \IteratorAggregate { function __construct(private $items) {}
    function getIterator(): \Iterator { <iterator> } }
iterator:
  yield from $this->items;  return new \ArrayIterator((array) $this->items);
@Habit:
  trait Habit { <?relay> <?forward> }
@Elder:
  class Elder { <base_members> }
@Founder:
  class Founder { <base_members> }
@Sample:
  <open> class Sample extends Elder implements Marked { use Habit; <members> <?act> }
@Subsample:
  class Subsample extends Sample { <sharing?40> <subclass_member> <subclass_member_too?50> }
@Cousin:
  <open> class Cousin extends Founder { use Habit; <either_property?50> <other_members> <?act> }

open:
  #[\AllowDynamicProperties]
sharing:
  use Habit;
base_members:
  const LIMIT = <scalar_literal>; const TABLE = [1, 2.5, 'a', null]; public static int $count = 0;
    public static ?float $total = null; public static int $edge = <wide_literal>;
    public static $vague = 1; public static array $list = []; <?tell> <?make>
members:
  <loose_property?90> <whole_property?90> <?wide> <late_property?60> <?real> <either_property?90>
    <?number> <?items> <?next> <?hidden> <?guarded> <?fixed> <constructor?35> <magic?35> <methods>
other_members:
  <?items> <?number> <?real> <late_property?60> <?wide> <whole_property?80> <loose_property?80>
    <?hidden> <magic?50> <methods>
methods:
  <?peek> <?poke> <?slot> <?with> <?missing> <conversion?50>
subclass_member:
  const LIMIT = <scalar_literal>;  public static int $count = 5;  public $hidden = 8;
  public $extra = 9;  public int $whole = <whole_literal>;  public $hidden = <scalar_literal>;
  function peek() { return $this->hidden ?? parent::LIMIT; }
subclass_member 804:
  public $loose { get => parent::$loose::get() ?? 1; }
  public int $whole = 2 { set (int|float $value) => (int) $value & 255; }
  public $loose = 3 { set { parent::$loose::set($value); $this->loose = $value; } }
subclass_member_too:
  function poke($value) { return $this->guarded = $value; }  public ?float $real = 2;
  function __destruct() { Sample::$count ^= 2; }

loose_property:
  public $loose;  public $loose = <any_literal>;  public $loose = 1;
loose_property 804:
  public $loose = 1 { get => $this->loose; }
  public $loose { get => <scalar_literal>; set { $this->hidden = $value; } }
  public $loose = 2 { get { return hide(value: $this->loose) <operator> 1; } set => $value; }
  public $loose = 1 { get => abs(num: (int) $this->loose); }
whole_property:
  public int $whole = 1;  public int $whole = <whole_literal>;
whole_property 804:
  public protected(set) int $whole = 1;
  public int $whole = 1 { set (int|float $value) { $this->whole = (int) $value; } }
either_property:
  public int|string $either = 2;  public int|string $either = 'a';
  public string|bool|null $either = null;
either_property 804:
  public $either = 0 { &get => $this->either; }
wide:
  public int $wide = PHP_INT_MAX;  public int $wide = PHP_INT_MIN;
late_property:
  public ?int $late;
real:
  public ?float $real = 0.5;
number:
  public int|float $number = PHP_INT_MIN;  public int|float $number = PHP_INT_MAX;
items:
  public ?array $items = null;  public $items = [1, 2];  public array $items = [];
  public ?int $items = null;
next:
  public $next;  public ?object $next = null;
hidden:
  private $hidden = 4;  private int $hidden = 4;
guarded:
  protected $guarded = 3;
fixed 801:
  public readonly int $fixed;
// A hook or `__get` forbids some of this, and a program that can make no object tests little.
constructor:
  function __construct() { try { unset($this->whole, $this->loose); } catch (\Error) { } }
  function __construct($value = 1) { $this->fixed = 1; $this->next = new Plain();
    $this->extra = $value; }
  function __construct(&$value = null) {
    try { $this->loose = &$value; $this->spare = &$this->wide; } catch (\Error) { } }
magic:
  function __get($name) { return $name === 'items' ? [] : <scalar_literal>; } <more_magic?70>
  function &__get($name) { return static::$vague; } <more_magic?70>
more_magic:
  function __set($name, $value) { static::$count ^= 1; } function __isset($name) {
    return $name !== 'late'; }
conversion:
  function __toString() { return 'sample'; } function __invoke(<by?50>$value = 0) {
    return $value<step>; }

tell:
  static function tell($value) { return static::LIMIT; }
  function tell($value) { return static::class; }
  static function tell(&$value) { return $value<step>; }
  static function tell($value) { static $calls = 0; return ++$calls; }
  function tell(&$value, ...$more) { return $value = count($more); }
  protected static function tell($value) { return $value; }
relay:
  function relay($value) { return [<scope>::tell($value), $value]; }
  function relay($value) { return (fn () => <scope>::tell($value))(); }
  function relay($value) { return [<scope>::LIMIT, <scope>::$count++, $this->tell($value)]; }
forward:
  static function forward($value) { return <scope>::tell($value); }
  static function forward($value) { return [<scope>::LIMIT, <scope>::$vague = $value]; }
make:
  static function make() { return new static(); }
  static function make(): static { return new static(); }
peek:
  function peek() { return $this->hidden ?? static::LIMIT; }
  function peek() { return $this-><member>; }
  function peek() { $other = <stand_in>; return $other-><private_member><step?50>; }
poke:
  function poke($value) { return $this-><member> = $value; }
  function poke($value) { return $this-><member> <operator>= $value; }
slot:
  function &slot() { return $this-><member>; }
with:
  function with($value) { $copy = clone $this; $copy-><member> = $value; return $copy; }
  function with($value) { $copy = <stand_in>; $copy-><private_member><step>; return $copy; }
  function with($value) { $copy = <stand_in>; $copy-><private_member> <operator>= $value;
    return $copy; }
// Its class may have another property of the same name.
stand_in:
  clone $this  new static()  hide($this)
private_member:
  hidden  hidden  guarded
missing:
  function __call($name, $arguments) { return $arguments; }
    static function __callStatic($name, $arguments) { return $name; }
act:
  function act(<given>, <time>) { <callee_body+method> }
)";

}  // namespace offtrace::fuzz::wild
