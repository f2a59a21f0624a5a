// The grammar of wild code, written in PHP. See wild.cpp.
//
// Each function lists the forms of one symbol, and `$name` in a form stands for a form of that
// symbol. A form in `name_leaf` ends the recursion. Besides:
//   `$statement;`  is a statement, and `$observed = x` keeps the exact value of x;
//   `+`, `==`, `++` and `+=`  stand for any operator of their family;
//   `->member`  is any property, and `$scalar_variable` and the like are the code's own variables.
#pragma once

#include <string_view>

namespace offtrace::fuzz {

inline constexpr std::string_view kWildForms = R"(<?php
function scalar_leaf() { $scalar_variable; $scalar_variable; $scalar_variable; $scalar_literal; $outer; }
function text_leaf() { $text_variable; $text_variable; $text_literal; }
function array_leaf() { $array_variable; $array_variable; $array_variable; $array_literal; }
function object_leaf() { $object_variable; }
function key_leaf() { 0; 0; 1; 1; 2; -1; 'a'; '1'; $scalar_variable; $text_variable; $small; $small; }
function test_leaf() { $scalar_variable; $outer_test; $outer_test; $scalar_variable == $scalar_literal; }
function any_leaf() { $scalar; $scalar; $text; $array; $object; }

function scalar_literal_leaf() {
    null; false; true; 0; 0; 1; 1; 2; -1; 63; 64; 0.0; -0.0; 1.0; 1.5; -2.5; 1e30; INF; '1'; '1.5'; '0';
    PHP_INT_MAX; PHP_INT_MIN; 0x7fffffff; 0x100000000; $number_literal; $number_literal;
}
function text_literal_leaf() { ''; 'a'; 'ab'; 'Az'; '0'; '12'; '1e1'; ' 1'; '9 lives'; }
function array_literal_leaf() {
    []; []; [0]; [1, 2, 3]; [1.5, 2.5]; [1 => 1, 0 => 2]; ['a' => 1]; [0, 'a' => 'b']; [null, false];
    [[1], [2, 3]]; [2 => 1]; [-1 => 1]; ['1', 'a'];
}

function scalar_place_leaf() { $scalar_variable; }
function scalar_place() {
    $array_place[$key]; $array_place[$key]; $array_variable[$key_leaf]; $object_variable->member;
    $object_variable->member; $object_variable->member; $object_variable->{$member_name};
    Sample::$count; Sample::$total; $object_variable::$count;
}
function array_place_leaf() { $array_variable; }
function array_place() { $array_variable; $array_variable; $array_variable['inner']; $object_variable->items; }
function text_place_leaf() { $text_variable; }
function object_place_leaf() { $object_variable; }
function any_place_leaf() { $scalar_place; $scalar_place; $array_place; $text_place; }
function member_name_leaf() { 'loose'; 'whole'; $outer_test ? 'real' : 'either'; }

function scalar() {
    $scalar + $scalar; $scalar + $scalar; $scalar + $scalar; $scalar + $scalar_literal;
    $scalar_variable + $scalar_variable; -$scalar; ~(int) $scalar; $test; $test; $any <=> $any;
    $scalar_place; $scalar_place; $scalar_place = $scalar; $scalar_place += $scalar; $scalar_place++;
    $scalar_place ??= $scalar; $scalar_place ?? $scalar; $array[$key]; $array[$key] ?? $scalar;
    $object?->member; $object->member ?? $scalar; $array_place[] = $scalar; @$scalar_place;
    (int) $any; (float) $scalar; (float) $text; $test ? $scalar : $scalar; $scalar ?: $scalar;
    match ($scalar) { 0, 1 => $scalar, 2, 63 => $scalar, default => $scalar };
    match ($any) { 'a' => $scalar, '1', 1 => $scalar, default => $scalar };
    match (true) { $test => $scalar, default => $scalar };
    as_int($scalar); as_float($scalar); as_number($scalar); to_int($scalar); to_float($scalar);
    just_one($any); first_of($scalar); first_of($scalar, $any); first_of(...$array); first_of(second: $scalar);
    overwrite($scalar_place, $scalar); count_of($any, $any); count_of(...$array);
    $object->peek(); $object->poke($scalar); $object::LIMIT; $object::make()->member;
    strlen($text); count($array); ord($text); abs($scalar); min($scalar, $scalar); max($scalar, $any);
    intdiv((int) $scalar, $scalar_literal); round($scalar); floor($scalar); fmod($scalar, 3); intval($text);
    strpos($text, $text); strpos($text, 'a', 0); array_sum($array); array_search($scalar, $array);
    array_pop($array_place); array_shift($array_place); array_push($array_place, $scalar);
    end($array_place); key($array); array_key_last($array);
}
function test() {
    $scalar == $scalar; $scalar == $scalar_literal; $scalar == $scalar_literal; $any == $any; $text == $text;
    $scalar_variable == $scalar_variable; $any === null; $array == []; !$any; (bool) $any;
    $test && $test; $test || $test; $test xor $test;
    isset($any_place); isset($array[$key]); isset($text[$key]); isset($array[$key][$key]);
    empty($any_place); empty($array[$key]); empty($text[$key]);
    is_int($any); is_float($any); is_string($any); is_array($any); is_bool($any); is_null($any);
    is_scalar($any); is_object($any); is_numeric($any); $any instanceof Subsample;
    array_key_exists($key, $array); in_array($scalar, $array); in_array($any, ['a', 'ab']);
    in_array($any, [0, 1, 2], true); str_contains($text, $text); property_exists($object, $member_name);
}
function text() {
    $text . $scalar; $scalar . $text; $text . $text; $scalar . ''; "{$scalar_variable}"; (string) $scalar;
    "{$text_variable}-{$scalar_variable}-{$scalar_place}"; $text_place .= $scalar; $text_place .= $text;
    $text_place = $text; $text_place++; $text[$key] ?? $text; 'abc'[$small]; $text_place[$small] = $text;
    $text | $text; ~$text; $test ? $text : $text; as_text($scalar); gettype($any); $object::class;
    sprintf('%s:%d', $text, $scalar); substr($text, $small); substr($text, $small, 1); trim($text);
    implode(',', $array); str_replace('a', $text, $text); strtr($text, 'a', 'b'); chr($small); $object . '';
}
function array_() {
    [$any]; [$scalar, $scalar]; [$key => $any]; [$scalar, $key => $scalar]; [&$scalar_place];
    [...$array_variable, $scalar]; $array + $array; $array_place += $array; $array_place = $array;
    $array_place; (array) $any; $test ? $array : $array; $array ?: $array;
    array_merge($array, $array); array_slice($array, $small); array_keys($array); array_reverse($array, true);
    get_object_vars($object); explode('a', $text);
}
function object() {
    new Sample(); new Subsample(); clone $object; $test ? $object : $object; (object) $array;
    $object_place = $object; $object->with($scalar);
}
function key() { $key_leaf; $key_leaf; $scalar; $text; }

function statement_leaf() {
    $scalar_place = $scalar; $scalar_variable = $scalar; $scalar_place += $scalar; $scalar_place++;
    $array_place[$key] = $any; $array_place[] = $scalar; $observed = $any; $observed = $scalar;
}
function statement() {
    $scalar; $any; $scalar_variable = $scalar; $scalar_variable = $any; $text_variable = $text;
    $array_variable = $array; $object_variable = $object; $observed = $test; $observed = $text;
    $scalar_place = &$scalar_place; $scalar_variable = &$scalar_place; $array_variable = &$array_place;
    $scalar_variable = &$object->slot(); unset($any_place); unset($array_place[$key]);
    [$scalar_place, $scalar_place] = $array; [$key => $scalar_place] = $array;
    [$scalar_variable, [$scalar_place]] = [$scalar, $array]; [&$scalar_variable] = $array_variable;
    nothing($any); sort($array_place); settype($scalar_variable, 'integer');
    if ($test) { $statement; }
    if ($test) { $statement; $statement; } else { $statement; }
    if ($any) { $statement; } elseif ($test) { $statement; }
    switch ($scalar) { case 0: $statement; case 1: $statement; break; case 2: case 3: case 4: break; default: $statement; }
    switch ($any) { case 'a': $statement; break; case 'ab': case '': $statement; }
    foreach ($array as $scalar_variable) { $statement; }
    foreach ($array as $text_variable => $scalar_place) { $statement; }
    foreach ($array_variable as &$scalar_variable) { $scalar_variable += $scalar_leaf; }
    try { $statement; $statement; } catch (Error) { $statement; }
    try { $statement; } finally { $statement; }
}
)";

// What the forms call. A class gets some of the members of Layout, and all of those of Sample.
inline constexpr std::string_view kWildDeclarations = R"(<?php
function as_int(int $value) { return $value; }
function as_float(?float $value) { return $value; }
function as_number(int|float|null $value) { return $value; }
function as_text(?string $value) { return $value; }
function to_int($value): ?int { return $value; }
function to_float($value): float|bool|null { return $value; }
function just_one($ignored) { return 1; }
function nothing($ignored): void {}
function first_of($first = Sample::LIMIT, $second = 0.5) { return $first ?? $second; }
function count_of(...$values) { return count($values); }
function overwrite(&$place, $value) { $old = $place; $place = $value; return $old; }

class Sample {
    const LIMIT = 3;
    public static int $count = 0;
    public static ?float $total = null;
    public function peek() { return $this->hidden ?? static::LIMIT; }
    public function poke($value) { return $this->hidden = $value; }
    public function &slot() { return $this->loose; }
    public function with($value) { $copy = clone $this; $copy->guarded = $value; return $copy; }
    public static function make() { return new static(); }
    public function __toString() { return 'sample'; }
}
class Layout {
    public $loose;
    public int $whole = 1;
    public int $wide = PHP_INT_MAX;
    public ?int $late;
    public ?float $real = 0.5;
    public int|string $either = 2;
    public int|float $number = PHP_INT_MIN;
    public ?array $items = null;
    protected $guarded = 3;
    private $hidden = 4;
    public function __construct() { unset($this->whole, $this->loose); }
    public function __get($name) { return $name === 'items' ? [] : 5; }
    public function __set($name, $value) { Sample::$count ^= 1; }
    public function __isset($name) { return $name !== 'late'; }
}
)";

}  // namespace offtrace::fuzz
