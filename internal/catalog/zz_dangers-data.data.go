// Code generated from data/dangers-data.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillDangersData(name string, p *Program) {
	switch name {
	case "VBoxManage", "multipass delete", "wsl":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete a virtual machine and its disk", If: "--unregister --delete --delete-all --purge"}}...)
	case "ace", "artisan", "sail art", "sail artisan":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "db:wipe db:truncate migrat*:fresh migrat*:refresh migrat*:reset"}}...)
		p.Settings = ".env"
		p.TestSettings = ".env.testing"
	case "alembic", "flask db":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "undo every migration", Operands: "base", Arguments: "downgrade"}}...)
		p.Settings = "alembic.ini"
	case "apt", "apt-get", "atlas", "brew", "bun", "clickhouse", "cockroach", "colima", "ddev", "deno", "docker container", "docker system", "dotnet", "dotnet ef", "etcdctl", "firebase", "flask", "heroku", "kubeadm", "lando", "limactl", "multipass", "orb", "prisma db", "sail", "supabase", "turso", "turso db", "wp", "wp db", "wrangler", "wrangler d1", "wrangler d1 time-travel":
		p.hasSubcommands = true
	case "apt purge", "apt-get purge":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete a database server and its data", Operands: "postgresql* mysql-server* mariadb-server* mongodb* redis*"}}...)
	case "atlas schema", "dbmate", "flyway", "goose", "liquibase", "migrate":
		p.exists = true
		p.WholeFlags = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "clean drop dropall drop-all reset"}, {Protection: "data", Would: "undo every migration", If: "-all --all", Operands: "down"}}...)
	case "beeline", "clickhouse client", "clickhouse-client", "cqlsh", "isql", "presto", "snowsql", "sqlcmd", "sqlplus", "trino":
		p.exists = true
		p.Values = p.Values.With("--file --filename --queries-file")
		p.Queries = "sql"
		p.QueryFiles = "--file --filename --queries-file"
	case "brew remove", "brew rm", "brew uninstall":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete an application and all its data", If: "--zap"}}...)
	case "bun run", "composer", "deno task", "just", "make", "mise", "npm", "pnpm", "task", "yarn":
		p.exists = true
		p.Tasks = true
	case "cockroach sql", "pgcli", "psql", "usql", "ysqlsh":
		p.exists = true
		p.Values = p.Values.With("-c --command -f --file -d --dbname -h --host -U --username")
		p.Queries = "sql"
		p.QueryFiles = "-f --file"
	case "colima delete", "ddev delete", "docker system reset", "kubeadm reset", "lando destroy", "limactl delete", "multipass purge", "orb delete", "orb reset":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete every container and volume"}}...)
	case "console":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Unless: "--append", Operands: "doctrine:*:drop d:d:d doctrine:fixtures:load"}}...)
		p.Settings = ".env .env.local"
	case "cypher-shell":
		p.exists = true
		p.Queries = "cypher"
	case "ddev mysql", "heroku pg:psql", "manage.py dbshell", "prisma db execute", "rails dbconsole", "turso db shell", "wp db query":
		p.exists = true
		p.Values = p.Values.With("--file")
		p.Queries = "sql"
		p.QueryFiles = "--file"
	case "django-admin":
		p.exists = true
		p.Values = p.Values.With("-n --name")
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "empty the database", Operands: "flush reset_db reset_schema zero"}}...)
		p.Settings = "settings.py */settings.py */settings/*.py"
	case "docker":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete every unused volume", If: "--volumes", Operands: "prune"}}...)
		p.hasSubcommands = true
	case "docker compose":
		p.exists = true
		p.Values = p.Values.With("-f --file -p --project-name --profile --env-file --project-directory")
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete the project's volumes", If: "-v --volumes", Operands: "down"}}...)
		p.hasSubcommands = true
	case "docker compose rm", "docker container rm", "docker rm":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete a database's volume", Operands: "*postgres* *mysql* *mariadb* *mongo* db *-db *_db *-db-* *_db_*", Arguments: "-v* -*v --volumes"}}...)
	case "docker volume":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete what a volume holds", Operands: "prune"}}...)
		p.hasSubcommands = true
	case "docker volume remove", "docker volume rm":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete what a volume holds"}}...)
		p.Replaceable = "module cache venv vendor bundle dep target build dist next"
	case "dotnet ef database":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "drop 0"}}...)
	case "drizzle-kit":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "drop what no longer fits the schema", If: "--force"}}...)
		p.Settings = "drizzle.config.*"
	case "dropdb", "pg_dropcluster", "pg_resetwal":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "drop a database", MadeBy: "createdb"}}...)
	case "duckdb", "litecli", "sqlite3":
		p.exists = true
		p.Queries = "sql"
		p.Embedded = true
	case "etcdctl del":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete a range of keys", If: "--prefix --from-key"}}...)
	case "firebase database:set", "heroku pg:backups:restore", "heroku pg:copy", "wp db import", "wrangler d1 time-travel restore":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "replace what a database holds"}}...)
	case "gradle", "mvn":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "*flyway*clean *liquibase*dropall dropall"}}...)
	case "influx":
		p.exists = true
		p.Service = true
		p.Queries = "sql"
	case "keydb-cli", "redis-cli", "valkey-cli":
		p.exists = true
		p.Values = p.Values.With("-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --sni --pattern")
		p.Queries = "redis"
	case "knex", "mikro-orm", "payload", "sequelize", "sequelize-cli", "typeorm", "typeorm-ts-node-commonjs":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "db:drop db:migrate:undo:all schema:drop *:fresh migrate:reset migrate:refresh"}, {Protection: "data", Would: "undo every migration", If: "--all", Operands: "migrate:rollback"}}...)
	case "manage.py":
		p.exists = true
		p.Values = p.Values.With("-n --name")
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "empty the database", Operands: "flush reset_db reset_schema zero"}}...)
		p.Settings = "settings.py */settings.py */settings/*.py"
		p.hasSubcommands = true
	case "mariadb", "mycli", "mysql", "mysqlsh":
		p.exists = true
		p.Queries = "mysql"
	case "mariadb-admin", "mysqladmin":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "drop a database", Operands: "drop"}}...)
	case "mix":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "ecto.drop ecto.reset ash.reset"}}...)
	case "mongo", "mongosh":
		p.exists = true
		p.Values = p.Values.With("--eval -f --file")
		p.Queries = "mongo"
		p.QueryFiles = "-f --file"
	case "mongoimport", "mongorestore", "pg_restore":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "replace what a database holds", If: "--clean --drop"}}...)
	case "nc", "ncat", "netcat", "telnet":
		p.exists = true
		p.Queries = "redis"
	case "prisma":
		p.exists = true
		p.Values = p.Values.With("--shadow-database-url -n --name")
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "reset"}, {Protection: "data", Would: "drop what no longer fits the schema", If: "--force-reset --accept-data-loss"}, {Protection: "data", Would: "empty the database that is given as the shadow", If: "--shadow-database-url"}}...)
		p.Settings = "prisma/schema.prisma schema.prisma prisma/schema/*.prisma"
		p.hasSubcommands = true
	case "rails":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "db:drop* db:reset* db:purge* db:truncate_all db:migrate:reset db:schema:load db:structure:load db:seed:replant *.delete_all *.destroy_all"}}...)
		p.Settings = "config/database.yml"
		p.hasSubcommands = true
	case "rake":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "reset the database", Operands: "db:drop* db:reset* db:purge* db:truncate_all db:migrate:reset db:schema:load db:structure:load db:seed:replant *.delete_all *.destroy_all"}}...)
		p.Settings = "config/database.yml"
	case "supabase stop":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "data", Would: "delete the database's volume", If: "--no-backup"}}...)
	}
}
