package ibmsim

import (
	"net/http"
	"slices"
	"time"

	"github.com/IBM-Cloud/power-go-client/power/models"
	"github.com/go-openapi/strfmt"
)

// The account and what it holds. Both workspaces offer the same objects.
const (
	Account = "0123456789abcdef0123456789abcdef"
	Region  = "dal"
	Zone    = "dal10"

	Workspace = "1aaaaaaa-0000-4000-8000-00000000000a"
	// PlainWorkspace lacks the capability custom-virtualcores.
	PlainWorkspace = "1aaaaaaa-0000-4000-8000-0000000000a2"

	RHELImage  = "1ccccccc-0000-4000-8000-00000000000c"
	SLESImage  = "1ccccccc-0000-4000-8000-0000000000c2"
	AIXImage   = "1ccccccc-0000-4000-8000-0000000000c3"
	IBMiImage  = "1ccccccc-0000-4000-8000-0000000000c4"
	VTLImage   = "1ccccccc-0000-4000-8000-0000000000c5"
	EmptyImage = "1ccccccc-0000-4000-8000-0000000000c6"
	// CoreOSImage is a custom image. It lives in OtherPool, and its guests have
	// no management link.
	CoreOSImage = "1ccccccc-0000-4000-8000-0000000000c7"

	PrivateNetwork = "1ddddddd-0000-4000-8000-00000000000d"
	PublicNetwork  = "1eeeeeee-0000-4000-8000-00000000000e"
	BackupNetwork  = "1ddddddd-0000-4000-8000-0000000000d2"

	WebSecurityGroup      = "15555555-0000-4000-8000-000000000051"
	DatabaseSecurityGroup = "15555555-0000-4000-8000-000000000052"

	PlacementGroup      = "16666666-0000-4000-8000-000000000061"
	OtherPlacementGroup = "16666666-0000-4000-8000-000000000062"

	// The processor pools are named "batch" and "online".
	BatchProcessorPool  = "14444444-0000-4000-8000-000000000041"
	OnlineProcessorPool = "14444444-0000-4000-8000-000000000042"

	Host      = "13333333-0000-4000-8000-000000000031"
	OtherHost = "13333333-0000-4000-8000-000000000032"
	HostGroup = "13333333-0000-4000-8000-000000000033"

	DefaultPool = "General-Flash-1"
	OtherPool   = "General-Flash-2"

	// DataVolume and LogVolume are shareable and lie in DefaultPool.
	DataVolume = "1fffffff-0000-4000-8000-0000000000f1"
	LogVolume  = "1fffffff-0000-4000-8000-0000000000f2"
	// RescueVolume is bootable and lies in OtherPool.
	RescueVolume = "1fffffff-0000-4000-8000-0000000000f3"

	ReservedSerial = "VSR0001"
	// OtherSerial has a description already.
	OtherSerial = "VSR0002"

	SmallSAPProfile = "ush1-4x128"
	LargeSAPProfile = "bh1-16x1600"
)

type image struct {
	id, name, osType, system, kind string
}

type network struct {
	id, name string
	prefix   string // of its /16
	public   bool
}

type sapProfile struct{ cores, memory float64 }

var (
	images = []image{
		{RHELImage, "RHEL9-SP2", "rhel", "Linux/Red Hat Enterprise Linux 9.2", "stock"},
		{SLESImage, "SLES15-SP5", "sles", "Linux/SUSE Linux Enterprise Server 15", "stock"},
		{AIXImage, "7300-02-01", "aix", "AIX 7.3", "stock"},
		{IBMiImage, "IBMi-75-04", "ibmi", "IBM i 7.5", "stock"},
		{VTLImage, "VTL-FalconStor", "vtl", "Linux/FalconStor VTL", "stock-vtl"},
		{EmptyImage, "AIX-EMPTY", "aix", "Unknown", "stock"},
		{CoreOSImage, "rhcos-418", "rhcos", "Unknown", "import"},
	}
	networks = []network{
		{PrivateNetwork, "private", "10.1", false},
		{PublicNetwork, "public", "192.168", true},
		{BackupNetwork, "backup", "10.2", false},
	}
	sapProfiles     = map[string]sapProfile{SmallSAPProfile: {4, 128}, LargeSAPProfile: {16, 1600}}
	processorPools  = map[string]string{BatchProcessorPool: "batch", OnlineProcessorPool: "online"}
	hostsOfTargets  = map[string]string{"host " + Host: Host, "host " + OtherHost: OtherHost, "hostGroup " + HostGroup: Host}
	securityGroups  = []string{WebSecurityGroup, DatabaseSecurityGroup}
	placementGroups = []string{PlacementGroup, OtherPlacementGroup}
	keyPairs        = []string{"deploy-key", "rescue-key"}
	systemTypes     = []string{"s922", "e980", "s1022", "e1050", "e1080", "s1122", "e1150", "e1180"}
	storageTiers    = []string{"tier0", "tier1", "tier3", "tier5k"}
	processorModes  = []string{"default", "POWER7", "POWER8", "POWER9", "POWER9_Base", "POWER10", "POWER11"}

	epoch = strfmt.DateTime(time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC))
)

func (i image) custom() bool { return i.kind == "import" }

func findImage(idOrName string) (image, bool) {
	return find(images, func(i image) bool { return i.id == idOrName || i.name == idOrName })
}

func find[T any](items []T, matches func(T) bool) (item T, found bool) {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return items[at], true
	}
	return item, false
}

func getImage(custom bool) handler {
	return func(r *request) answer {
		found, ok := findImage(r.PathValue("image"))
		if !ok || found.custom() != custom {
			return refuse(http.StatusNotFound, "image does not exist. ID: %s", r.PathValue("image"))
		}
		return reply(http.StatusOK, &models.Image{
			ImageID: &found.id, Name: &found.name, State: "active",
			CreationDate: &epoch, LastUpdateDate: &epoch,
			Size: new(100.0), MaxImageVolumeSize: new(100.0),
			StoragePool: new(OtherPool), StorageType: new("tier3"),
			Specifications: &models.ImageSpecifications{OperatingSystem: found.osType, ImageType: found.kind},
		})
	}
}
