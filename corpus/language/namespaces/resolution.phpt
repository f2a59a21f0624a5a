--TEST--
How names are resolved
--FILE--
<?php
namespace Shop\Stock { const LIMIT = 3; function count($a) { return 'own'; } function name() { return __FUNCTION__; }
  class Item { const KIND = __CLASS__; function who() { return __METHOD__ . (function () { return __FUNCTION__; })(); } } interface Sold {}
  echo count([]), \count([]), strlen('ab'), LIMIT, namespace\LIMIT, \PHP_INT_SIZE, PHP_INT_SIZE, __NAMESPACE__, name(), "\n"; var_dump(true, NULL, INF); }
namespace Shop { use Shop\Stock\Item as Thing, Shop\Stock; use function Shop\Stock\name; use const Shop\Stock\LIMIT as MOST; use Shop\Stock\{Sold, function count as tally, const LIMIT};
  function show(Thing $t, ?Sold $s = null, int $n = MOST): Stock\Item { return $t; }
  echo Thing::class, Gone::class, show(new Thing)->who(), Stock\Item::KIND, name(), MOST, LIMIT, tally(1), \shop\STOCK\LIMIT, "\n";
  define('Shop\LATE', 1); echo LATE, constant('SHOP\LATE'), constant('\Shop\Stock\LIMIT'), "\n"; $f = 'Shop\Stock\name'; $c = '\Shop\Stock\Item'; echo $f(); var_dump(new $c, new class extends Thing {} instanceof Thing);
  try { show(1); } catch (\TypeError $e) { echo $e->getMessage(), "\n"; } catch (Exception $e) {} }
namespace { echo __NAMESPACE__, Shop\Stock\LIMIT, "\n"; var_export(new Shop\Stock\Item); }
--EXPECTF--
own023388Shop\StockShop\Stock\name
bool(true)
NULL
float(INF)
Shop\Stock\ItemShop\GoneShop\Stock\Item::who{closure:Shop\Stock\Item::who():3}Shop\Stock\ItemShop\Stock\name33own3
113
Shop\Stock\nameobject(Shop\Stock\Item)#1 (0) {
}
bool(true)
Shop\show(): Argument #1 ($t) must be of type Shop\Stock\Item, int given, called in %s on line 9
3
\Shop\Stock\Item::__set_state(array(
))
