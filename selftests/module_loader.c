// SPDX-License-Identifier: GPL-2.0
/* The tool loads the module that is beside it and no other, or says why it cannot. */
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "expect.h"
#include "system.h"

#define CHASE "latency --size 16K"
#define NOBODY 65534

/* Copies a file from beside the test, with each @from in it made @to, of the same length. */
static char *plant(const char *name, const char *as, const char *from, const char *to)
{
	int in = open(beside_test(name), O_RDONLY);
	char *path = scratch_path(as), *bytes, *at;
	int out = open(path, O_WRONLY | O_CREAT, 0755);
	size_t size = lseek(in, 0, SEEK_END);

	bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, in, 0);
	while (from && (at = memmem(bytes, size, from, strlen(from))))
		mempcpy(at, to, strlen(from));
	if (write(out, bytes, size) != (ssize_t)size)
		abort();
	close(out);
	return path;
}

static char *plant_module(const char *from, const char *to)
{
	setenv("KALIPER", plant("kaliper", "kaliper", NULL, NULL), 1);
	return plant("kaliper.ko", "kaliper.ko", from, to);
}

static bool is_loaded(void)
{
	return !access("/sys/module/kaliper", F_OK);
}

FIXTURE(unloaded)
{
	bool unloaded;
};

FIXTURE_SETUP(unloaded)
{
	REQUIRE_GUEST();
	self->unloaded = !module_unload("kaliper");
	ASSERT_TRUE(self->unloaded);
	ASSERT_FALSE(module_present());
}

FIXTURE_TEARDOWN(unloaded)
{
	if (!self->unloaded)
		return;
	EXPECT_FALSE(is_loaded());
	module_load("kaliper", "");
}

TEST_F(unloaded, the_module_beside_the_tool_comes_and_goes)
{
	EXPECT_STREQ("kernel", field_string(tool_result(MEASURE(CHASE), 0), "mode"));
	EXPECT_FALSE(is_loaded());
	EXPECT_REFUSED("node", CHASE " --node 77");
}

TEST_F(unloaded, none_is_taken_from_the_directory_or_the_environment)
{
	char *tool = plant("kaliper", "kaliper", NULL, NULL);

	ASSERT_EQ(0, chdir(beside_test(".")));
	setenv("KALIPER_MODULE", beside_test("kaliper.ko"), 1);
	setenv("KALIPER", tool, 1);
	EXPECT_REFUSED("dkms-install", CHASE);
}

TEST_F(unloaded, none_is_taken_that_another_user_could_write)
{
	char *module = plant_module(NULL, NULL);

	ASSERT_EQ(0, chmod(module, 0646));
	EXPECT_REFUSED("another user", CHASE);
	ASSERT_EQ(0, chmod(module, 0644) | chown(module, NOBODY, NOBODY));
	EXPECT_REFUSED("another user", CHASE);
}

TEST_F(unloaded, a_user_is_told_of_sudo_and_still_measures)
{
	struct tool_run *run;

	ASSERT_EQ(0, setresuid(NOBODY, NOBODY, 0));
	run = tool_run(CHASE " --time 1ms --format json");
	ASSERT_EQ(0, setresuid(0, 0, 0));
	EXPECT_EQ(0, run->status);
	EXPECT_STREQ("user", field_string(tool_result(run, 0), "mode"));
	EXPECT_SAYS(run->err, "only root may load");
}

TEST_F(unloaded, root_without_the_capability_is_told_of_it)
{
	ASSERT_EQ(0, prctl(PR_CAPBSET_DROP, CAP_SYS_MODULE));
	EXPECT_REFUSED("CAP_SYS_MODULE", CHASE);
}

TEST_F(unloaded, a_module_for_another_kernel_is_named)
{
	plant_module(" SMP ", " XYZ ");
	EXPECT_REFUSED("not built for this kernel", CHASE);
}

TEST_F(unloaded, an_older_module_is_named)
{
	char *older = must(strdup(KALIPER_VERSION));

	for (char *digit = older; (digit = strpbrk(digit, "123456789"));)
		*digit = '0';
	plant_module(KALIPER_VERSION, older);
	EXPECT_REFUSED("older than the tool", CHASE);
}

/* The real switch cannot be turned back, so a file is mounted over it. */
TEST_F(unloaded, disabled_modules_are_named)
{
	static const char setting[] = "/proc/sys/kernel/modules_disabled";
	char *one = scratch_path("one");

	ASSERT_EQ(0, file_write(one, "1\n"));
	ASSERT_EQ(0, mount(one, setting, NULL, MS_BIND, NULL));
	EXPECT_REFUSED("modules are disabled", CHASE);
	EXPECT_EQ(0, umount(setting));
}

TEST(a_module_that_was_there_stays)
{
	REQUIRE_MODULE();
	MEASURE(CHASE);
	EXPECT_TRUE(is_loaded());
}

TEST_HARNESS_MAIN
