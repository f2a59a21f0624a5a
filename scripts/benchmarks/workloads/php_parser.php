<?php
require 'PhpParser/autoload.php';

$parser = (new PhpParser\ParserFactory())->create(PhpParser\ParserFactory::PREFER_PHP7);
for ($round = 0; $round < 60; $round++) {
    $tree = $parser->parse("<?php class A$round { function f(\$a = 0x$round) { foreach (\$a as [\$b]) yield \"c{\$b}\" => -\$b ** 2; } }");
    echo (new PhpParser\PrettyPrinter\Standard())->prettyPrint($tree), "\n";
}
