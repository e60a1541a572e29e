// Code generated from data/dangers-services.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillDangersServices(name string, p *Program) {
	switch name {
	case "algolia", "aliyun", "amplify", "argocd", "atlas", "auth0", "azcopy", "b2", "borg", "bq", "bw", "cbt", "cdk", "cdktf", "civo", "cli53", "consul", "convex", "copilot", "curator_cli", "databricks", "docker stack", "doctl", "dokku", "doppler", "eb", "eksctl", "exo", "flarectl", "flux", "fly", "gsutil", "hcloud", "heroku", "ibmcloud", "infisical", "kafka-topics", "kafka-topics.sh", "kopia", "kops", "linode-cli", "mc", "modal", "nats", "neon", "neonctl", "netlify", "nomad", "oci", "op", "openstack", "pgbackrest", "pscale", "pulsar-admin", "rabbitmqadmin", "render", "restic", "rpk", "s3cmd", "s5cmd", "sam", "scw", "serverless", "sls", "snow", "sst", "stripe", "supabase", "tarsnap", "turso", "upstash", "velero", "vercel", "vultr-cli", "wal-g", "wrangler":
		p.exists = true
		p.Service = true
		p.Replaceable = "rule permission policy binding member message handle invalidation link forward"
	case "ansible":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete something on other machines", Unless: "-C --check", Arguments: "*state=absent*"}}...)
	case "aws", "az", "azd", "bao", "firebase", "gcloud", "rabbitmqctl", "railway", "vault":
		p.exists = true
		p.Service = true
		p.Replaceable = "rule permission policy binding member message handle invalidation link forward"
		p.hasSubcommands = true
	case "aws ec2", "aws kms", "aws organizations", "aws route53", "az deployment", "az deployment group", "bao secrets", "celery", "docker", "dotnet", "dotnet nuget", "gem", "gh codespace", "gh gist", "gh gpg-key", "gh issue", "gh project", "gh release", "gh repo", "gh repo deploy-key", "gh secret", "gh ssh-key", "gh variable", "glab issue", "glab project", "glab release", "glab repo", "glab variable", "hub release", "microk8s", "npm", "pnpm", "terraform workspace", "vault secrets", "virsh", "yarn", "yarn npm":
		p.hasSubcommands = true
	case "aws ec2 release-address", "aws organizations close-account", "azd down", "bao secrets disable", "gh codespace delete", "gh gpg-key delete", "gh repo deploy-key delete", "gh secret delete", "gh secret remove", "gh ssh-key delete", "gh variable delete", "glab variable delete", "railway down", "vault secrets disable", "virsh undefine":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete something that no saved copy can bring back"}}...)
	case "aws kms schedule-key-deletion":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete a key, and with it all that it encrypts"}}...)
	case "aws route53 change-resource-record-sets":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete DNS records", Operands: "*\"delete\"* *action=delete*"}}...)
	case "aws-nuke", "cloud-nuke":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete everything in an account", If: "--no-dry-run --force"}}...)
	case "az config", "az configure", "az extension", "firebase target:clear", "firebase target:remove", "gcloud components", "gcloud config", "helm plugin", "k3d", "kind", "kubectl krew", "kubectl logs", "kubectl port-forward", "kubectl rollout", "minikube", "tea", "terraform workspace select":
		p.exists = true
		p.Harmless = true
	case "az deployment group create":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete all that the template leaves out", Arguments: "complete --mode=complete"}}...)
	case "az rest", "wget":
		p.exists = true
		p.Values = p.Values.With("--method --url")
		p.Method = "--method"
	case "celery purge", "kafka-delete-records", "kafka-delete-records.sh", "rabbitmqctl force_reset", "rabbitmqctl reset":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete the messages that are waiting"}}...)
	case "curl", "gh api", "glab api":
		p.exists = true
		p.Values = p.Values.With("-X --request --method -H --header -d --data --url")
		p.Method = "-X --request --method"
	case "dotnet nuget delete", "gem yank", "gh gist delete", "gh issue delete", "gh project delete", "gh release delete", "gh release delete-asset", "gh repo delete", "glab issue delete", "glab project delete", "glab release delete", "glab repo delete", "hub delete", "hub release delete", "npm unpublish", "pnpm unpublish", "yarn npm unpublish":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "remotes", Would: "delete for good what others may rely on"}}...)
	case "gh", "glab", "hub":
		p.exists = true
		p.Harmless = true
		p.hasSubcommands = true
	case "gh release upload", "gh repo sync":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "remotes", Would: "overwrite for good what others may rely on", If: "--force --clobber"}}...)
	case "gh repo edit":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "remotes", Would: "change who can see the repository, which cannot be fully taken back", If: "--visibility"}}...)
	case "helm":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "remove a release and what it holds", Operands: "uninstall delete del un destroy"}}...)
		p.hasSubcommands = true
	case "helmfile":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "remove a release and what it holds", Operands: "uninstall delete del un destroy"}}...)
	case "http", "https", "xh", "xhs":
		p.exists = true
		p.Values = p.Values.With("-a --auth -A --auth-type")
		p.Method = "operand"
	case "kubectl":
		p.exists = true
		p.Values = p.Values.With("-n --namespace --context --kubeconfig")
		p.Service = true
		p.Replaceable = "pod po job replicaset rs event lease endpoint hpa"
		p.hasSubcommands = true
	case "microk8s kubectl", "oc":
		p.exists = true
		p.Values = p.Values.With("-n --namespace --context --kubeconfig")
		p.Service = true
		p.Replaceable = "pod po job replicaset rs event lease endpoint hpa"
	case "pulumi":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "destroy down"}, {Protection: "infrastructure", Would: "lose track of infrastructure that exists", If: "--force -f --yes -y", Operands: "rm delete"}}...)
	case "rclone":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "delete files in remote storage", Unless: "-n", Operands: "purge delete deletefile cleanup sync"}}...)
	case "terraform":
		p.exists = true
		p.WholeFlags = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "destroy destroy-all"}, {Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "apply", After: "-destroy"}, {Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "apply", Arguments: "*destroy*plan"}, {Protection: "infrastructure", Would: "destroy a resource and make it anew", If: "-replace", Operands: "apply"}, {Protection: "infrastructure", Would: "destroy the infrastructure that it manages", If: "-destroy --destroy", Operands: "apply"}, {Protection: "infrastructure", Would: "lose track of infrastructure that exists", If: "-force", Operands: "delete push"}, {Protection: "infrastructure", Would: "lose track of infrastructure that exists", Operands: "rm"}}...)
		p.hasSubcommands = true
	case "terragrunt", "tofu":
		p.exists = true
		p.WholeFlags = true
		p.Harms = append(p.Harms, []Harm{{Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "destroy destroy-all"}, {Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "apply", After: "-destroy"}, {Protection: "infrastructure", Would: "destroy the infrastructure that it manages", Operands: "apply", Arguments: "*destroy*plan"}, {Protection: "infrastructure", Would: "destroy a resource and make it anew", If: "-replace", Operands: "apply"}, {Protection: "infrastructure", Would: "destroy the infrastructure that it manages", If: "-destroy --destroy", Operands: "apply"}, {Protection: "infrastructure", Would: "lose track of infrastructure that exists", If: "-force", Operands: "delete push"}, {Protection: "infrastructure", Would: "lose track of infrastructure that exists", Operands: "rm"}}...)
	}
}
