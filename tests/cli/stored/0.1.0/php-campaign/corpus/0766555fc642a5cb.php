<?php
$u1 = ' 4';

function hot2($i3) {
    $seen = [0, 0, 0, 0];
    global $u1;
    $w4 = 4611686018427387904;
    $n5 = 255;
    $n7 = 8;
    $a8 = [65535, 0, -3, -9223372036854775803];
    $m9 = [];
    $v10 = new stdClass();
    $i11 = 0;
    do {
        if (is_int($v10)) {
            $v10 ^= $v10 ^ 8;
            ++$seen[(crc32(serialize($u1)) % 65521) & 3];
            $u1 *= $u6 ?? 0;
            ++$seen[(crc32(serialize($u1)) % 65521) & 3];
            try {
                if ($n5 <= -9223372036854775738) {
                    ++$seen[1 & 3];
                }
                $n5 -= 31;
                if ($n5 <= -9223372036854775738) {
                    ++$seen[1 & 3];
                }
                if (($i3 & 7) != 0) {
                    if (($n5 ^ $n7) == 0) {
                        throw new RuntimeException();
                    }
                }
                $v12 = $i11 & 65280;
                if (is_bool($v12)) {
                    $v12 = is_bool($n7);
                } else {
                    if ($i11 == 22) {
                        throw new Error('thrown', 0);
                    }
                    if ($i11 == 19) {
                        throw new RuntimeException();
                    }
                }
                try {
                    $v10 = (-1 + $n7) % ($i11 - 13);
                    unset($u6);
                } catch (Exception) {
                    $a8[4] = -3;
                    ++$seen[$i3 & 3];
                } catch (Throwable) {
                    ++$seen[$v10 & 3];
                }
                $a8[0] = ($i3 & 7) != 0 ? $a8[$i11 & 3] : $a8[$i3 & 3];
                $w4 = PHP_INT_MAX % ($i11 - 15);
            } catch (TypeError $e13) {
                $n14 = $e13->getLine();
                ++$seen[$w4 & 3];
            } catch (Throwable) {
                ++$seen[$i3 & 3];
            }
            ++$seen[$v10 & 3];
        } else {
        }
        unset($u6);
        $m15 = $m9;
        $m9 += [-9223372036854775806, PHP_INT_MIN, -3];
        unset($a8[6]);
        unset($u6);
        ++$seen[$n5 & 3];
    } while (++$i11 < 24);
    return [$u1, $w4, $n5, $u6 ?? null, $n7, $a8, $m9, $v10, $seen];
}

$digest = '';
for ($round = 0; $round < 30; $round++) {
    try {
        $digest = md5($digest . serialize(hot2($round >> 1)));
    } catch (Throwable $error) {
        echo get_class($error), "\n";
    }
}
echo $digest, "\n";
