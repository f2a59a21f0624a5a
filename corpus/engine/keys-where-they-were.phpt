--TEST--
Literal keys and runs of int keys, in tables that are laid out otherwise
--FILE--
<?php
function total(array $records, array $tables) {
    $sum = 0;
    foreach ($records as $record) $sum += $record['b'] ?? 1000;
    foreach ($tables as $table) {
        $table[3] = ($table[3] ?? 100) + 1;
        foreach ($table as $key => $value) $sum += $key % 10 * $value;
    }
    return $sum;
}
$gap = ['a' => 1, 'b' => 2, 'c' => 3];
unset($gap['b']);
$odd_records = [['b' => 5, 'a' => 7], $gap, ['a' => 1], [8, 9], ['a' => 1, chr(98) . '' => 4], []];
$broken = [1 => 1, 2, 3, 4];
unset($broken[2]);
$without = [1 => 1, 2, 3, 4];
unset($without[3]);
$odd_tables = [$broken, $without, [2 => 5, 6], [3 => 9, 1 => 1], [1, 2, 3], [1, 2, 3, 4], [PHP_INT_MIN => 1], [PHP_INT_MAX => 1, PHP_INT_MIN => 2]];
$records = array_fill(0, 100, ['a' => 1, 'b' => 2]);
$tables = array_fill(0, 100, [1 => 1, 2, 3, 4]);
foreach ($odd_records as $record) var_dump(total([...$records, ...array_fill(0, 20, $record)], []));
foreach ($odd_tables as $table) var_dump(total([], [...$tables, ...array_fill(0, 20, $table)]));
--EXPECT--
int(300)
int(20200)
int(20200)
int(20200)
int(280)
int(20200)
int(3880)
int(9780)
int(3920)
int(3920)
int(9520)
int(3760)
int(9200)
int(9180)
