package awssim

import (
	"net/netip"
	"slices"
	"strconv"
)

// What instances can refer to.
const (
	Image      = "ami-1e749f67"
	OtherImage = "ami-0a1b2c3d4e5f60001"
	ArmImage   = "ami-0a1b2c3d4e5f60002"
	// WindowsImage is the one image whose instances have password data.
	WindowsImage = "ami-0a1b2c3d4e5f60003"
	// DataImage brings a second volume, at /dev/sdb.
	DataImage = "ami-0a1b2c3d4e5f60004"
	// ImageParameter is a Systems Manager parameter that holds OtherImage.
	ImageParameter = "resolve:ssm:/images/latest"

	// Subnet is 10.20.0.0/18 and 2001:db8:1::/64.
	Subnet = "subnet-eb6921a2f51aff8a0"
	// PublicSubnet is in the same VPC, and hands out public addresses.
	PublicSubnet = "subnet-0a1b2c3d4e5f60001"
	// DedicatedSubnet is in a VPC that makes the default tenancy dedicated.
	DedicatedSubnet = "subnet-0a1b2c3d4e5f60002"

	// WebGroup and AdminGroup belong to Subnet's VPC.
	WebGroup   = "sg-18df428d80a58e5ad"
	AdminGroup = "sg-363eebc47949dacde"
	// SSHGroup and HTTPGroup belong to the default VPC, as "ssh" and "http".
	SSHGroup  = "sg-0a1b2c3d4e5f60001"
	HTTPGroup = "sg-0a1b2c3d4e5f60002"

	Snapshot      = "snap-0a1b2c3d4e5f60001"
	OtherSnapshot = "snap-0a1b2c3d4e5f60002"
	// EncryptedSnapshot makes only encrypted volumes.
	EncryptedSnapshot = "snap-0a1b2c3d4e5f60003"

	// Key has the alias "alias/data", and OtherKey "alias/other".
	Key        = "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-4111-8111-111111111111"
	OtherKey   = "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-4222-8222-222222222222"
	defaultKey = "arn:aws:kms:us-east-1:123456789012:key/294f4a5c-e166-4a1b-bf03-67ab90efde2d"

	// RackGroup and RowGroup are partition placement groups, "racks" and "rows".
	RackGroup = "pg-0a1b2c3d4e5f60001"
	RowGroup  = "pg-0a1b2c3d4e5f60002"

	// Template is "web", whose default version is 1 of 2. OtherTemplate is "batch".
	Template      = "lt-0a1b2c3d4e5f60001"
	OtherTemplate = "lt-0a1b2c3d4e5f60002"

	// ScarceType is an instance type for which there is never capacity.
	ScarceType = "p5.48xlarge"

	customVPC    = "vpc-0a1b2c3d4e5f60001"
	defaultVPC   = "vpc-0a1b2c3d4e5f60002"
	dedicatedVPC = "vpc-0a1b2c3d4e5f60003"
)

var (
	keyPairs        = []string{"deploy", "ops"}
	hosts           = []string{"h-01", "h-02"}
	reservations    = []string{"cr-01", "cr-02"}
	profiles        = []string{"app", "batch"}
	keyAliases      = map[string]string{"alias/data": Key, "alias/other": OtherKey, "alias/aws/ebs": defaultKey}
	placementGroups = map[string]string{RackGroup: "racks", RowGroup: "rows"}
	snapshotSizes   = map[string]int{Snapshot: 10, OtherSnapshot: 10, EncryptedSnapshot: 10}
)

type image struct {
	ID           string        `xml:"imageId"`
	Architecture string        `xml:"architecture"`
	RootDevice   string        `xml:"rootDeviceName"`
	RootType     string        `xml:"rootDeviceType"`
	Devices      []imageDevice `xml:"blockDeviceMapping>item"`
}

type imageDevice struct {
	Name string `xml:"deviceName"`
	Size int    `xml:"ebs>volumeSize"`
}

var images = []image{
	{Image, "x86_64", "/dev/sda1", "ebs", []imageDevice{{"/dev/sda1", 8}}},
	{OtherImage, "x86_64", "/dev/xvda", "ebs", []imageDevice{{"/dev/xvda", 8}}},
	{ArmImage, "arm64", "/dev/xvda", "ebs", []imageDevice{{"/dev/xvda", 8}}},
	{WindowsImage, "x86_64", "/dev/sda1", "ebs", []imageDevice{{"/dev/sda1", 30}}},
	{DataImage, "x86_64", "/dev/xvda", "ebs", []imageDevice{{"/dev/xvda", 8}, {"/dev/sdb", 20}}},
}

type instanceType struct {
	Name         string `xml:"instanceType"`
	Architecture string `xml:"processorInfo>supportedArchitectures>item"`
	Cores        int    `xml:"vCpuInfo>defaultCores"`
	Threads      int    `xml:"vCpuInfo>defaultThreadsPerCore"`
	Burstable    bool   `xml:"burstablePerformanceSupported"`
}

var instanceTypes = []instanceType{
	{"t2.micro", "x86_64", 1, 1, true},
	{"t3.micro", "x86_64", 1, 2, true},
	{"t3.small", "x86_64", 1, 2, true},
	{"t3.medium", "x86_64", 1, 2, true},
	{"t3.large", "x86_64", 1, 2, true},
	{"t3.xlarge", "x86_64", 2, 2, true},
	{"t4g.micro", "arm64", 2, 1, true},
	{"m5.large", "x86_64", 1, 2, false},
	{"m5.xlarge", "x86_64", 2, 2, false},
	{"m5.2xlarge", "x86_64", 4, 2, false},
	{"m6a.xlarge", "x86_64", 2, 2, false},
	{"m8i.xlarge", "x86_64", 2, 2, false},
	{ScarceType, "x86_64", 96, 2, false},
}

type subnet struct {
	id, vpc, zone string
	ipv4, ipv6    netip.Prefix
	public        bool
}

var subnets = []subnet{
	{Subnet, customVPC, "a", netip.MustParsePrefix("10.20.0.0/18"), netip.MustParsePrefix("2001:db8:1::/64"), false},
	{PublicSubnet, customVPC, "b", netip.MustParsePrefix("10.20.64.0/18"), netip.MustParsePrefix("2001:db8:2::/64"), true},
	{DedicatedSubnet, dedicatedVPC, "a", netip.MustParsePrefix("10.30.0.0/18"), netip.Prefix{}, false},
	{"subnet-0a1b2c3d4e5f6000a", defaultVPC, "a", netip.MustParsePrefix("172.31.0.0/18"), netip.Prefix{}, true},
	{"subnet-0a1b2c3d4e5f6000b", defaultVPC, "b", netip.MustParsePrefix("172.31.64.0/18"), netip.Prefix{}, true},
}

// Group is a security group.
type Group struct {
	ID   string `xml:"groupId"`
	Name string `xml:"groupName"`
	VPC  string `xml:"vpcId"`
}

var groups = []Group{
	{WebGroup, "web", customVPC},
	{AdminGroup, "admin", customVPC},
	{"sg-0a1b2c3d4e5f6000c", "default", customVPC},
	{SSHGroup, "ssh", defaultVPC},
	{HTTPGroup, "http", defaultVPC},
	{"sg-0a1b2c3d4e5f6000d", "default", defaultVPC},
	{"sg-0a1b2c3d4e5f6000e", "default", dedicatedVPC},
}

func find[T any](records []T, wanted func(T) bool) (record T, ok bool) {
	if i := slices.IndexFunc(records, wanted); i >= 0 {
		return records[i], true
	}
	return record, false
}

func typeNamed(name string) (instanceType, *refusal) {
	found, ok := find(instanceTypes, func(t instanceType) bool { return t.Name == name })
	return found, refuseIf(!ok, "InvalidInstanceType", "The following supplied instance types do not exist: [%s]", name)
}

func (c *Cloud) describeTypes(r *request) (any, *refusal) {
	var answer struct {
		Types []instanceType `xml:"instanceTypeSet>item"`
	}
	for _, name := range r.list("InstanceType") {
		found, refused := typeNamed(name)
		if refused != nil {
			return nil, refused
		}
		answer.Types = append(answer.Types, found)
	}
	return answer, nil
}

func (c *Cloud) describeImages(r *request) (any, *refusal) {
	page, _, refused := describe(r.params, slices.Clone(images), "ImageId", func(i image) string { return i.ID }, nil)
	return struct {
		Images []image `xml:"imagesSet>item"`
	}{page}, refused
}

func (c *Cloud) describeGroups(r *request) (any, *refusal) {
	page, _, refused := describe(r.params, slices.Clone(groups), "GroupId", func(g Group) string { return g.ID }, fields[Group]{
		"group-name": func(g Group) string { return g.Name },
		"vpc-id":     func(g Group) string { return g.VPC },
	})
	return struct {
		Groups []Group `xml:"securityGroupInfo>item"`
	}{page}, refused
}

func (c *Cloud) describeVPCs(r *request) (any, *refusal) {
	type vpc struct {
		ID      string `xml:"vpcId"`
		Default bool   `xml:"isDefault"`
	}
	page, _, refused := describe(r.params, []vpc{{customVPC, false}, {defaultVPC, true}, {dedicatedVPC, false}}, "VpcId", func(v vpc) string { return v.ID },
		fields[vpc]{"is-default": func(v vpc) string { return strconv.FormatBool(v.Default) }})
	return struct {
		VPCs []vpc `xml:"vpcSet>item"`
	}{page}, refused
}
