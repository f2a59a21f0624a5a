<?php
require 'Composer/Semver/autoload.php';

$parser = new Composer\Semver\VersionParser();
for ($minor = 0; $minor < 150; $minor++) {
    $range = $parser->parseConstraints("^1.$minor || ~2.$minor.3 || >=3.0 <3.$minor !=3.4");
    echo Composer\Semver\Intervals::compactConstraint($range), ' ', (int) Composer\Semver\Semver::satisfies('3.7.1', "<3.$minor"), "\n";
}
