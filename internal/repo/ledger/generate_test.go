package ledger

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"filippo.io/edwards25519"

	"bailiff/record"
)

type object = map[string]any

// pool is the few keys that generated ledgers use.
var pool = sync.OnceValue(func() (keys []ed25519.PrivateKey) {
	for i := range 6 {
		keys = append(keys, ed25519.NewKeyFromSeed(bytes.Repeat([]byte{byte(i + 1)}, 32)))
	}
	return keys
})

func pubkeyOf(key ed25519.PrivateKey) string { return hex.EncodeToString(key[32:]) }

// oddPoints are of small order, off the curve, or spelt a second way.
var oddPoints = []string{
	"01" + strings.Repeat("00", 31), strings.Repeat("00", 32), strings.Repeat("00", 31) + "80", "01" + strings.Repeat("00", 30) + "80",
	"ec" + strings.Repeat("ff", 30) + "7f", "ed" + strings.Repeat("ff", 30) + "7f", "ee" + strings.Repeat("ff", 30) + "7f",
	"f0" + strings.Repeat("ff", 30) + "7f", strings.Repeat("ff", 32), "02" + strings.Repeat("00", 31), orderEight,
	"26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
}

const orderEight = "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"

// twisted is a pool key plus a point of order 8. It is valid, but only one
// signature in eight verifies without the cofactor, and all do with it.
func twisted(key ed25519.PrivateKey) ed25519.PrivateKey {
	raw, _ := hex.DecodeString(orderEight)
	torsion, _ := new(edwards25519.Point).SetBytes(raw)
	a, _ := new(edwards25519.Point).SetBytes(key[32:])
	return slices.Concat(key[:32], a.Add(a, torsion).Bytes())
}

// generator writes one short ledger. Damage is done before signing, where it
// reaches the later tests, as well as to the finished bytes.
type generator struct {
	*rand.Rand
	files   Files
	clock   time.Time
	keys    map[string]ed25519.PrivateKey
	holders map[string]string // principal by id
	hashes  map[string][]string
	signers map[string]string // principal by hash
	anchors []string
	risk    float64 // of damage at each entry
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func generate(seed uint64) Files {
	g := &generator{
		Rand: rand.New(rand.NewPCG(seed, 9)), files: Files{}, clock: time.Date(2027, 1, 2, 23, 59, 58, 0, time.UTC),
		keys: map[string]ed25519.PrivateKey{}, holders: map[string]string{}, hashes: map[string][]string{}, signers: map[string]string{},
	}
	g.risk = pick(g, 0, 0, 0.1, 0.1, 0.2, 0.4)
	g.keyFile()
	for range 1 + g.IntN(3) {
		g.runFile()
	}
	for g.risk > 0 && g.IntN(4) == 0 {
		g.damageFolder()
	}
	return g.files
}

func (g *generator) slips() bool { return g.Float64() < g.risk }

func (g *generator) declare(i int) object {
	id, key, powers := fmt.Sprint("k", i), pool()[i], Powers()
	principal := []string{"ann", "bob", "cy@example.com", "ann", "bob", "ann"}[i]
	if i > 0 && g.IntN(8) == 0 {
		powers = slices.DeleteFunc(powers, func(string) bool { return g.IntN(6) == 0 })
	}
	d := object{"id": id, "principal": principal, "powers": powers, "pubkey": pubkeyOf(key)}
	if g.slips() && g.IntN(2) == 0 {
		switch g.IntN(8) {
		case 0, 1:
			d["pubkey"] = pick(g, oddPoints...)
		case 2:
			key = pick(g, pool()...)
			d["pubkey"] = pubkeyOf(key)
		case 3:
			d["id"] = "k0"
		case 4:
			d["principal"] = "eve"
		case 5:
			d["powers"] = pick(g, []string{}, []string{"key"}, []string{"wish", "key"}, []string{"key", "key"}, []string{"genesis"}, []string{"fly"})
		case 6:
			key = twisted(key)
			d["pubkey"] = pubkeyOf(key)
		case 7:
			g.damageMember(d)
		}
	}
	g.keys[id], g.holders[id] = key, principal
	return d
}

func (g *generator) keyFile() {
	keys := []object{g.declare(0), g.declare(1)}
	if g.IntN(2) == 0 {
		keys = append(keys, g.declare(2))
	}
	version := 1
	if g.slips() && g.IntN(6) == 0 {
		version = pick(g, 0, 2, 7)
	}
	prev := strings.Repeat("0", 64)
	for seq := range int64(pick(g, 1, 1, 1, 2, 3)) {
		kind, body := "genesis", object{"version": version, "keys": keys}
		if seq > 0 {
			kind, body = "key", g.declare(g.IntN(5))
		}
		line := g.entry(seq+1, prev, "k0", kind, body)
		prev, g.files[KeyFile] = record.Sum(line).String(), append(append(g.files[KeyFile], line...), '\n')
		g.anchors = append(g.anchors, prev)
	}
}

func (g *generator) runFile() {
	name, prev := "", g.anchors[len(g.anchors)-1]
	if g.slips() {
		prev = pick(g, append(g.anchors, g.hashes["any"]...)...)
	}
	for seq := range int64(1 + g.IntN(4)) {
		kind, body, by := g.body()
		line := g.entry(seq+1, prev, by, kind, body)
		prev = record.Sum(line).String()
		if name == "" {
			name = g.clock.Format(time.DateOnly) + "-" + prev[:16] + ".jsonl"
		}
		g.files[name] = append(append(g.files[name], line...), '\n')
	}
}

// body invents an entry whose references can be met, and chooses who signs it.
func (g *generator) body() (kind string, body object, by string) {
	for {
		b := pick(g, pick(g, bodies[2:]...), pick[Body](g, Forecast{}, Work{}, Resolution{}, Resolution{}, Void{}, Review{}, Approval{}, Pins{}))
		kind, body, by = b.Kind(), object{}, pick(g, slices.Sorted(maps.Keys(g.keys))...)
		sound := true
		for field := range reflect.TypeOf(b).Fields() {
			name, optional, _ := strings.Cut(field.Tag.Get("json"), ",")
			is := field.Tag.Get("is")
			if optional != "" && g.IntN(2) == 0 && (name != "criterion" || !g.slips()) && (name != "criterion" || body["verdict"] != Block) {
				continue
			}
			body[name] = g.value(field.Type, is)
			if target, ok := strings.CutPrefix(is, "ref "); ok {
				hash, _ := body[name].(string)
				sound = sound && len(g.hashes[target]) > 0 && g.signers[hash] != g.holders[by]
			}
		}
		if kind == "window" && !g.slips() {
			body["items"] = as[int](body["successes"]) + 1
		}
		if kind == "review" && g.slips() {
			delete(body, "criterion")
		}
		if sound || g.slips() && g.IntN(2) == 0 {
			return kind, body, by
		}
	}
}

var texts = []string{"x", "tests pass", `a "quote" and \`, "<&>/", "é\u2028\u007f", "\x00\x1f\n\t\b\f\r", "😀\ue000", `,"by":"k0"`, "[[{", "\ufffd\ufeff"}

func (g *generator) value(t reflect.Type, is string) any {
	switch t.Kind() {
	case reflect.Bool:
		return g.IntN(2) == 0
	case reflect.Map:
		return pick(g, object{}, object{"": "a", "\U00010000": 1, "\ue000": nil, "\n": []any{-3, true}, "a": object{}}, object{"d": nest(pick(g, 28, 29, 29, 30))})
	case reflect.Slice:
		list := []any{}
		for range g.IntN(3) {
			list = append(list, g.value(t.Elem(), is))
		}
		return list
	case reflect.Array:
		hashes := g.hashes[strings.TrimPrefix(is, "ref ")]
		if len(hashes) == 0 || g.slips() && g.IntN(3) == 0 {
			hashes = append(g.hashes["any"], strings.Repeat("ab", 32))
		}
		return pick(g, hashes...)
	case reflect.String:
		switch choices, ok := strings.CutPrefix(is, "one of "); {
		case ok:
			return pick(g, strings.Fields(choices)...)
		case is == "name":
			return pick(g, "a", "0._@-", strings.Repeat("n", 64))
		case is == "commit":
			return strings.Repeat("c0", pick(g, 20, 32))
		case is == "time":
			return pick(g, "2028-02-29T00:00:00.000Z", "9999-12-31T23:59:59.999Z", "2028-01-01T00:00:00.000Z", Stamp(g.clock.Add(time.Second)))
		}
		return pick(g, texts...)
	}
	return pick(g, map[string][]int{"": {0, 7, maxInteger}, "1..": {1, 11}, "0..1": {0, 1}, "1..999": {1, 500, 999}}[is]...)
}

func nest(depth int) any {
	return json.RawMessage(strings.Repeat("[", depth) + strings.Repeat("]", depth))
}

var oddValues = []any{
	nil, true, false, 0, 1, 2, -1, 1000, 1 << 53, 1.5, "", "A", "-a", "a\n", "٣", "block", strings.Repeat("n", 65), strings.Repeat("AB", 32),
	strings.Repeat("0", 64), strings.Repeat("0", 40), strings.Repeat("0", 63) + "\n", []any{}, []any{""}, []any{1}, []any{[]any{}}, object{},
	"2027-02-29T00:00:00.000Z", "2100-02-29T00:00:00.000Z", "2400-02-29T00:00:00.000Z", "0000-01-01T00:00:00.000Z", "0001-01-01T00:00:00.000Z",
	"2027-06-30T23:59:60.000Z", "2027-06-30T24:00:00.000Z", "2027-06-30T00:00:00Z", "2027-06-30T00:00:00,000Z", "2027-06-30t00:00:00.000z",
	"2027-06-30T0:00:00.0000Z", "２027-06-30T00:00:00.000Z", "2027-06-30T00:00:00.000Z\n", "2027-06-30T00:00:00.000+00:00",
}

func (g *generator) damageMember(o object) {
	name := pick(g, append(slices.Sorted(maps.Keys(o)), "extra")...)
	o[name] = pick(g, oddValues...)
	if g.IntN(5) == 0 {
		delete(o, name)
	}
}

func (g *generator) entry(seq int64, prev, by, kind string, body object) []byte {
	g.clock = g.clock.Add(time.Duration(g.IntN(3)) * 500 * time.Millisecond)
	e := object{"body": body, "by": by, "kind": kind, "prev": prev, "seq": seq, "time": Stamp(g.clock)}
	key := g.keys[by]
	for g.slips() && g.IntN(3) > 0 {
		switch g.IntN(12) {
		case 0, 1, 2:
			g.damageMember(body)
		case 3:
			g.damageMember(e)
		case 4:
			e["time"] = Stamp(g.clock.Add(-time.Hour))
		case 5:
			e["seq"] = seq + pick[int64](g, -1, 1)
		case 6:
			e["prev"] = pick(g, append(g.anchors, strings.Repeat("0", 64), strings.Repeat("1", 64))...)
		case 7, 8:
			e["kind"] = pick(g, "genesis", "key", "wish", "void", "gossip")
		case 9, 10:
			e["by"] = pick(g, "k0", "k1", "k4", "nobody")
		case 11:
			key = pick(g, pool()...)
		}
	}
	unsigned, _ := canonical(e)
	sig := ed25519.Sign(key, append([]byte(domain), unsigned...))
	if g.slips() && g.IntN(10) == 0 { // S + L, which is the same scalar
		order, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
		slices.Reverse(sig[32:])
		order.Add(order, new(big.Int).SetBytes(sig[32:])).FillBytes(sig[32:])
		slices.Reverse(sig[32:])
	}
	e["sig"] = hex.EncodeToString(sig)
	if g.slips() && g.IntN(12) == 0 {
		g.damageMember(e)
	}
	line, _ := canonical(e)
	if g.slips() && g.IntN(3) == 0 {
		line = g.damageBytes(line)
	}
	hash := record.Sum(line).String()
	g.hashes[kind], g.hashes["any"], g.signers[hash] = append(g.hashes[kind], hash), append(g.hashes["any"], hash), g.holders[by]
	return line
}

var (
	oddBytes = []string{
		" ", "\t", "\r", "\n", "\x00", "\x0b", "\x0c", "\x7f", "\x80", "\xff", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xef\xbb\xbf", "\u0085", "\u00a0", "\u2028",
		`\`, `"`, `\/`, `\u0041`, `\u001F`, `\u001f`, `\u000a`, `\u007f`, `\ud800`, `\ud83d\ude00`, `\u00`, `\u+01f`, `\x`, ",", ":", "[", "}", "0", "-", ".0", "e0",
	}
	oddJSON = []string{
		"-0", "01", "1.0", "1e2", "1E400", "+1", "-", "1.", "NaN", "Infinity", "-Infinity", "9007199254740991", "9007199254740992", "-9007199254740992",
		strings.Repeat("9", 5000), "nul", "null", "True", "[]", "[1,]", `{"a":1,"a":1}`, `{"b":1,"a":1}`, `{"\ud800":1}`, `"a"`, "١",
		"{\"\ue000\":1,\"\U00010000\":1}", "{\"\U00010000\":1,\"\ue000\":1}", `{"\n":1,"A":1}`, `{"A":1,"\n":1}`,
	}
)

func (g *generator) damageBytes(line []byte) []byte {
	at := pick(g, 0, len(line), g.IntN(len(line)+1), g.IntN(len(line)+1), g.IntN(len(line)+1))
	deep := string(as[json.RawMessage](nest(pick(g, 29, 30, 31, 32, 33, 3000))))
	switch value := pick(g, pick(g, oddJSON...), pick(g, oddJSON...), pick(g, oddJSON...), deep, `{"a":`+deep+`,"a":1}`); g.IntN(8) {
	case 0, 1, 2:
		return slices.Concat(line[:at], []byte(pick(g, oddBytes...)), line[at:])
	case 3:
		return slices.Concat(line[:at], line[min(at+pick(g, 1, 1, 999), len(line)):])
	case 4:
		return slices.Concat(line[:at], []byte{byte(g.IntN(256))}, line[min(at+1, len(line)):])
	case 5:
		if g.IntN(400) == 0 {
			value = `"` + strings.Repeat("x", record.MaxLine-pick(g, 1, 2)) + `"`
		}
		return []byte(value)
	default:
		return bytes.Replace(line, []byte(`{"body":{`), []byte(`{"body":{"a":`+value+`,`), 1)
	}
}

func (g *generator) damageFolder() {
	if len(g.files) == 0 {
		return
	}
	name := pick(g, slices.Sorted(maps.Keys(g.files))...)
	lines := slices.Collect(bytes.Lines(g.files[name]))
	switch g.IntN(8) {
	case 0:
		delete(g.files, name)
	case 1:
		g.files[pick(g, name, "a.jsonl", ".jsonl", "é.jsonl")] = nil
	case 2, 3:
		g.files[pick(g, "0.jsonl", "z.jsonl", "Keys.jsonl", "notes.txt", name+".orig", strings.ToUpper(name))] = g.files[name]
	case 4:
		g.files[name] = bytes.TrimSuffix(g.files[name], []byte("\n"))
	case 5:
		g.files[name] = bytes.ReplaceAll(g.files[name], []byte("\n"), []byte("\r\n"))
	case 6:
		g.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		g.files[name] = bytes.Join(lines, nil)
	case 7:
		g.files[name] = bytes.Join(lines[:g.IntN(len(lines)+1)], nil)
	}
}

// prefixes returns the ledgers made of the first 1, 2, … lines in file order. The last is the whole.
func prefixes(files Files) (all []Files) {
	so := Files{}
	lines := split(files)
	for _, c := range lines[:len(lines)-1] {
		so[c.File] = files[c.File][:min(len(so[c.File])+len(c.Raw)+1, len(files[c.File]))]
		all = append(all, maps.Clone(so))
	}
	return append(all, files)
}
