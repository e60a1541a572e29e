# Turns Bailiff's JSON into annotations and Markdown. Whatever a branch supplied stays text in both.

def data: gsub("%"; "%25") | gsub("\r"; "%0D") | gsub("\n"; "%0A");
def property: tostring | data | gsub(":"; "%3A") | gsub(","; "%2C");

def annotation($level; $title; $file; $line; $message):
  "::\($level) title=\($title | property)"
  + (if $file then ",file=\($file | property)" else "" end)
  + (if ($line // 0) > 0 then ",line=\($line)" else "" end)
  + "::\($message | data)";

def code: "<code>\(gsub("[\r\n]+"; " ") | @html | gsub("(?<c>[\\[\\]*_`|~\\\\$!])"; "&#\(.c | explode[0]);"))</code>";
def block: "\n" + (split("\n") | map("    " + gsub("\r"; "")) | join("\n")) + "\n";

def error_annotations: annotation("error"; .title; null; null; .message);
def error_summary: "### ❌ \(.title)\n\(.message | block)";

def quote: [.was, .now] | map(select(.)) | join("  →  ");
def note: if .owned_by then "commit \(.owned_by[:10]) says so" else .doubt end;

def changes_annotations:
  .weakenings[] | select(.flagged or .owned_by)
  | annotation(if .flagged then "error" else "notice" end; "Weakened check"; .path; .line;
      [.says, quote, (note // "Put it back, or say so in a commit message.")] | map(select(. != "")) | join("\n"));

def changes_summary:
  "### \(if any(.weakenings[]; .flagged) then "❌" else "✅" end) Weakened checks\n",
  if .weakenings == [] then "None."
  else .weakenings | sort_by(.flagged | not) | .[:200][]
    | "- \("\(.path):\(.line)" | code): \(.says | code) " + (if .flagged then "**No commit message says so.**" else "(\(note))" end)
  end,
  "";

def red: .pins[] | select(.verdict != "KILLED");

def pins_annotations: red | annotation("error"; "Pin \(.name): \(.verdict)"; .file; .line; .detail // .verdict);

def pins_summary:
  "### \(if [red] == [] then "✅" else "❌" end) Pins: \((.pins | length) - ([red] | length)) of \(.pins | length) green\n",
  (red | "\(.name | code) is **\(.verdict)**: \(.detail // "" | code)\n" + (if .output then .output | block else "" end));
