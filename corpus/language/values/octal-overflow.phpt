--TEST--
An octal escape past one byte gets a warning
--FILE--
<?php
echo bin2hex("\377\\400
\400" . '\400'), "\n";
--EXPECTF--
Warning: Octal escape sequence overflow \400 is greater than \377 in %s on line 3
ff5c3430300a005c343030
