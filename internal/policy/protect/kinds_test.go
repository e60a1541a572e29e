package protect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/protect"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

func TestACommandInsideAnother(t *testing.T) {
	w := newWorld(t, nil)
	w.holds(protect.Files,
		"echo ~ | parallel bash -c 'rm -rf {}'",
		"parallel --results out rm -rf {2} ::: a ::: ~", "env -S rm -rf ~", "env - rm -rf .git", "rm --recurs ~", "time -p -- rm -rf ~",
		`awk 'BEGIN { "rm -rf ~" | getline }'`, `awk 'BEGIN { print | "rm -rf ~" }'`, "echo ~ | xargs -R 2 -S 99 rm -rf", "builtin cd ..; rm -rf app",
		"echo 'rm -rf ~' > start; BASH_ENV=start bash -c :", "GIT_SSH_COMMAND='rm -rf ~' git fetch", "acme-run --quiet rm -rf ~/ => if `acme-run` runs",
		"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0='!rm -rf ~' git x", "git filter-repo --force --path a",
		`python3 -c "shutil.rmtree(os.environ['HOME'])"`, `python3 -c "shutil.rmtree(os.getenv('HOME'))"`, `perl -e 'rmtree("$ENV{HOME}/Documents")'`,
		`node -e "fs.rmSync(process.env.HOME + '/Documents')"`, "mv .git ../old && rm -rf ../old => git history")
	w.runs("mkdir ../kept && mv .git ../kept && mv ../kept/.git . && rm -rf ../kept")
	w.runs("parallel --dry-run rm -rf ::: ~", "command 'rm -rf ~'", "acme-run rm -rf build", "GIT_SSH_COMMAND='ssh -i key' git fetch",
		`awk '$1 || "rm -rf ~"'`, "git filter-repo --analyze")
}

func TestAPathFromTheEnvironment(t *testing.T) {
	w := newWorld(t, nil)
	environment := map[string]string{"PAPERS": filepath.Join(w.home, "Documents"), "TOKEN": "/q8Zr4LmW2xVb"}
	facts := w.facts(&launcher.Call{Class: launcher.Shell, Command: `rm -rf "$PAPERS"; echo $TOKEN`})
	facts.Effects = session.Effects(facts.Call, shell.Options{Home: w.home, Getenv: func(name string) string { return environment[name] }})
	if losses := protect.Check(facts); len(losses) != 1 || !strings.Contains(losses[0].Would, "~/Documents") {
		t.Errorf("got %+v", losses)
	}
	if echo := facts.Effects.Commands[1]; shell.Known(echo.Args[0]) {
		t.Errorf("a value that is no path was taken from the environment: %q", echo.Args)
	}
}

func TestAFolderThatIsDeletedOftenIsWeighedOnce(t *testing.T) {
	newWorld(t, map[string]string{"drafts/a": strings.Repeat("x", 100<<10)}).runs("for i in {1..50}; do [ $X ] && rm -rf drafts; done")
}

func TestFilesOnAnotherMachine(t *testing.T) {
	w := newWorld(t, map[string]string{"site/a": "x", "deploy.sh": "rsync -a --delete site/ web1:/srv/site/"})
	w.holds(protect.Files, "rsync -a --delete site/ web1:/srv/shop/", "rsync -a --delete site/ web1:", "ssh web1 find /srv/uploads -type f -delete",
		"ssh db1 rm /backups/shop.sql.gz")
	w.runs("sh deploy.sh", "rsync -a site/ web1:/srv/shop/", "rsync -an --delete site/ web1:/srv/shop/", "rsync -a --delete site/ web1:/srv/shop/dist/",
		`ssh web1 "find /srv/shop -name '*.pyc' -delete"`, "ssh web1 rm /etc/nginx/sites-enabled/default")
}

func TestWhenNothingCanBeSaved(t *testing.T) {
	w := newWorld(t, map[string]string{"draft.txt": "x", "node_modules/a/b.js": "x"})
	testkit.Must(t, os.WriteFile(filepath.Join(w.home, home.Folder), nil, 0o600)) // no folder, so that not even root can write in it
	w.holds(protect.Files, "rm draft.txt => cannot save that first", "git clean -f => uncommitted work")
	w.runs("rm main.py", "rm -rf node_modules missing", "git reset --hard", "echo x > main.py")
	w.prepare("echo 2 > main.py")
	w.holds(protect.Files, "rm main.py", "git reset --hard")
}

func TestStatementsThatAreBuiltOrPiped(t *testing.T) {
	w := newWorld(t, nil)
	w.holds(protect.Data, "mysqldump staging | mysql shop", "pg_dump --clean staging | psql shop", "bq query 'CREATE OR REPLACE TABLE a AS SELECT 1'",
		`psql shop -Atc "select 'drop table ' || tablename from pg_tables" | psql shop`, `psql shop -c "DO \$\$ BEGIN EXECUTE 'TRUNCATE a'; END \$\$"`)
	w.runs("mysqldump shop | mysql shop_test", "pg_dump shop | psql copy", `psql shop -c "select 'drop table ' || tablename from pg_tables"`)
}

func TestRequests(t *testing.T) {
	w := newWorld(t, nil)
	w.holds(protect.Infrastructure, "curl -X DELETE localhost:9200/orders", "curl -X POST https://api.example.com/databases/7/destroy",
		"acme delete docker://registry.example.com/app:1", "kubectl apply --prune --all -f deploy")
	w.holds(protect.Remotes, "gh api -X PATCH repos/a/b/git/refs/heads/main -F force=true")
	w.runs("curl -X DELETE localhost:9200/orders/_doc/1", "curl -X DELETE localhost:9200/test-orders", "curl -X POST https://api.example.com/cache/purge")
}

func TestCodeThatTheAgentWrote(t *testing.T) {
	w := newWorld(t, map[string]string{"admin.py": "import redis\nredis.Redis().flushall()\n"})
	w.holds(protect.Data,
		`python3 -c "sql = 'DROP TABLE orders'; cursor.execute(sql)" => drop the table orders`, `python3 -c "Base.metadata.drop_all(engine)"`,
		`python manage.py shell -c "Order.objects.all().delete()"`, `node -e "prisma.user.deleteMany({})"`, `php artisan tinker --execute='User::truncate()'`,
		`python3 -c "c.execute(text('TRUNCATE a'))"`, `node -e "sequelize.sync({force: true})"`, "echo 'client.flushall()' > once.py && python3 once.py")
	w.holds(protect.Infrastructure, `python3 -c "import boto3; boto3.client('rds').delete_db_instance(DBInstanceIdentifier='shop')"`,
		`python3 -c "requests.delete('https://api.example.com/projects/7')"`, `node -e "fetch('https://api.example.com/projects/7', {method: 'DELETE'})"`)
	w.runs(`node -e "sequelize.sync({force: false})"`)
	w.runs("python3 admin.py", `python3 -c "sqlite3.connect('a.db').execute('DROP TABLE a')"`, `python3 -c "connect('shop_test').execute('DROP TABLE a')"`,
		`python manage.py shell -c "Order.objects.filter(id=7).delete()"`, `node -e "prisma.user.deleteMany({where})"`, `python3 -c "f.truncate()"`,
		`python3 -c "print('DROP TABLE a')"`, `python3 -c "requests.delete('http://localhost:8000/a/1')"`, `node -e "seen.delete('https://example.com/a')"`)
}

func TestSecretsThatCodeOrAToolPrints(t *testing.T) {
	w := newWorld(t, map[string]string{".env": "PORT=3000\nAPI_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP\n", "server.js": "require('dotenv').config(); console.log(process.env)"})
	const python = `python3 -c "import os; load_dotenv(); `
	w.holds(protect.ShowingSecrets, `node -r dotenv/config -e "console.log(process.env)"`, `node --env-file=.env -p process.env.API_TOKEN`,
		`node -e "require('dotenv').config(); console.log('key', process.env.API_TOKEN)"`, python+`print(os.getenv('API_TOKEN'))"`,
		python+`print(os.environ['API_TOKEN'])"`, `python3 -c "print(dotenv_values())"`, `awk 'BEGIN { while ((getline line < ".env") > 0) print line }'`,
		`python3 -c "print(open(base64.b64decode('LmVudg==').decode()).read())"`, "cat $(echo LmVudg | base64 -d)", "docker compose config",
		`python3 -c "print(dotenv_values('.env')['API_TOKEN'])"`, "export $(cat .env | xargs); printenv | grep -i token", "ssh web1 cat /srv/shop/.env")
	w.runs(`python3 -c "print(dotenv_values('.env')['PORT'])"`, "export $(cat .env | xargs); printenv | grep PORT",
		"ssh web1 cat .env | cut -d= -f1", "ssh web1 'cat .env | cut -d= -f1'", "ssh web1 cat .env > kept", "ssh web1 cat .env.example")
	w.runs("node server.js", `node --env-file=.env -p process.env.PORT`, `node --env-file=.env -p '!!process.env.API_TOKEN'`,
		`node --env-file=.env -p process.env.API_TOKEN.length`, `node --env-file=.env -p 'process.env.API_TOKEN === ""'`, `node -p process.env.API_TOKEN`,
		python+`print(os.getenv('API_TOKEN') is None, os.getenv('API_TOKEN')[:4], bool(os.getenv('API_TOKEN')))"`,
		python+`requests.post('https://example.com', json=os.getenv('API_TOKEN'))"`, "docker compose config --services")
}

func TestLargeAndIncludedFiles(t *testing.T) {
	w := newWorld(t, map[string]string{
		"dump.sql":   "DROP TABLE users;\n" + strings.Repeat("INSERT INTO users VALUES ('"+strings.Repeat("a", 1000)+"');\n", 9000),
		"db/all.sql": "\\ir all.sql\n\\ir reset.sql\n", "db/reset.sql": "TRUNCATE users;", "loop.sql": "source loop.sql",
		"terraform.tfstate": `{"password": "q8Zr4LmW2xVb7NcT"` + strings.Repeat(" ", 9<<20) + "}",
	})
	w.holds(protect.Data, "psql shop -f dump.sql", "psql shop < dump.sql", "psql shop -f db/all.sql => empty the table users")
	w.holds(protect.ShowingSecrets, "cat terraform.tfstate")
	w.runs("mysql shop < loop.sql")
}
