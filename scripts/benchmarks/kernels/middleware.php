<?php
// Closures that are made for each request, and call one another.
final class Request {
    public array $headers = [];
    public function __construct(public string $path) {}
    public function header(string $name, string $default = ""): string { return $this->headers[strtolower($name)] ?? $default; }
}
final class Timing {
    public static int $calls = 0;
    public function handle(Request $request, Closure $next): string {
        self::$calls++;
        return $next($request);
    }
}
final class Language {
    public function handle(Request $request, Closure $next): string {
        $request->headers["language"] = $request->header("Accept-Language", "en");
        return $next($request);
    }
}
final class Guard {
    public function handle(Request $request, Closure $next): string {
        return str_starts_with($request->path, "/admin") ? "403" : $next($request);
    }
}
function serve(array $layers, Request $request, callable $action): string {
    $next = fn(Request $request) => call_user_func($action, $request);
    foreach (array_reverse($layers) as $layer) $next = fn(Request $request) => $layer->handle($request, $next);
    return $next($request);
}
function home(Request $request): string { return "200 " . $request->header("language"); }

$layers = [new Timing(), new Language(), new Guard()];
$length = 0;
for ($n = 0; $n < 300000; $n++) $length += strlen(serve($layers, new Request($n % 9 ? "/home" : "/admin/users"), "home"));
echo $length, " ", Timing::$calls, "\n";
