--TEST--
A return value that is pending when its finally block throws
--DESCRIPTION--
known-failure: fault dropped-finally-temp
--FILE--
<?php
function settle(int $attempt) {
    try {
        try {
            return 6 * 7;
        } finally {
            if ($attempt === 2) {
                throw new RuntimeException('cleanup failed');
            }
        }
    } catch (RuntimeException $e) {
        return $e->getMessage();
    }
}
var_dump(settle(1), settle(2));
--EXPECT--
int(42)
string(14) "cleanup failed"
