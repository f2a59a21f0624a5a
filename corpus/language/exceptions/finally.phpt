--TEST--
Ways out of finally
--FILE--
<?php
function a() { try { try { throw new Exception("1"); } finally { return "swallowed"; } } catch (Exception $e) { return "caught"; } }
function b() { for ($i = 0; $i < 3; $i++) { try { try { continue; } finally { echo $i; } } finally { echo "."; } } return "\n"; }
function c() { $x = 1; try { return $x; } finally { $x = 2; } }
function &d() { static $x = 1; try { return $x; } finally { $x = 2; } }
function e() { try { throw new Exception("1"); } finally { try { throw new Exception("2"); } catch (Exception $e) { var_dump($e->getPrevious()); } } }
function f() { foreach ([1, 2] as $v) { try { return $v; } finally { foreach ([3] as $w) { try { return $w; } finally { echo "in"; } } } } }
function g() { try { goto out; } finally { echo "left"; } out: return "\n"; }
function h(): int { try { return "x"; } catch (TypeError $e) { return 1; } finally { echo "h"; } }
function i() { try { try { throw new Exception("1"); } finally { try { try { throw new Exception("2"); } finally { } } finally { } } } catch (Exception $e) { do echo $e->getMessage(); while ($e = $e->getPrevious()); } }
function j() { try { echo 1; } finally { goto l; echo 2; l: echo 3; } }
function k() { goto in; try { echo 1; in: echo 2; throw new Exception; } catch (Exception $e) { echo 3; } finally { echo 4; } }
function l() { try { return 1; } finally { try { try { return 2; } finally { throw new Exception; } } catch (Exception $e) {} } }
echo a(), b(), c(), d(), f(), g(), h(), i(), j(), k(), l(), "\n";
try { e(); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
swallowed0.1.2.
12in3left
h121132341
NULL
1
