// A failure is one line, and loses nothing.

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tool.hpp"

namespace oclfilter::test {
namespace {

using testing::ElementsAre;

class ToolFailures : public Tool {
protected:
    static VImage noise(int width, int height) {
        return VImage::gaussnoise(width, height, VImage::option()->set("seed", 1))
            .cast(VIPS_FORMAT_UCHAR);
    }
};

TEST_F(ToolFailures, NameTheirCause) {
    fs::create_symlink("none/../loop.png", "loop.png");
    std::ofstream("text.png") << "not a picture";
    for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
             {"missing.png old.png gray", "cannot read missing.png"},
             {"text.png old.png gray", "not a known file format"},
             {"in.png out.xyz gray", "cannot write out.xyz: its format is unknown"},
             {"in.png no/folder.png gray", "cannot write no/folder.png: No such file"},
             {"in.png 'old.png[Quality=3]' gray", "Quality"},
             {"in.png old.png gray gausian:2",
              "step 2, 'gausian:2', short for 'gausian(in, 2)': line 1"},
             {"in.png 'out.jpg[Q=950]' gray", "out of range"},
             {"in.png out.dz gray", "not a single file"},
             {"in.png old.png grey", "the nearest is 'gray'"},
             {"in.png old.png gaussian", "expected gaussian(x, sigma"},
             {"in.png old.png median:4", "ksize is 4"},
             {"in.png old.png 'in[3]'", "cannot filter in.png"},
             {"in.png old.png 'in +\n'", "line 2"},
             {"in.png old.png \"gray 'in\"", "a quote is not closed"},
             {"in.png old.png text.png gray", "text.png is a file, not a step"},
             {"in.png old.png sharpen 2", "for an argument write sharpen:2"},
             {"in.png old.png --steps 'unsharp:3 1.5' --force", "write unsharp:3,1.5"},
             {"in.png old.png fit 1600x900", "or fit:1600x900"},
             {"in.png old.png sharpen 1/2", "write sharpen:1/2"},
             {"in.png in.png gray white", "does not read the picture"},
             {"in.png loop.png gray", "Too many levels"},
             {"in.png . gray", "it is a folder"},
             {"in.png 'out.jpg[quality=3]' gray", "[Q=80]"},
             {"in.png old.png u16 equalize", "u8(in * 255 / white)"},
             {"in.png in.png 2", "does not read the picture"},
             {"in.png old.png fit:50%", "as in fit:1600"},
             {"--steps gray in.png old.png", "to filter both use --out-dir"},
             {"in.png old.png --steps gray", "to filter both use --out-dir"},
             {"--steps gray in.png old.png text.png", "add --out-dir"},
             {"in.png old.png 'in - in1'", "--with FILE"},
             {"in.png old.png gray --with in.png", "no step reads it"},
             {"in.png old.png in1 --with old.png", "cannot read old.png"},
             {"in.png old.png 'in, in / 2'", "--also"},
             {"in.png old.png 'in, in / 2' --also ./old.png", "named twice"},
             {"in.png old.png 'in, in / 2' --also no/second.png", "cannot write no/second.png"},
             {"in.png old.png 'in, in / 2' gray", "must be the last step"},
             {"in.png old.png 'param gain = 2; in * gain' --set gian=3", "the steps have gain"},
             {"in.png old.png 'gain = 2; in * gain' --set gain=3", "put `param` before"},
             {"in.png old.png 'in * k' --set k=0,5", "a name and a number"},
             {"in.png old.png gray --depth 12", "expected 8|16|float"},
             {"in.png old.png gray --border wrap", "expected reflect101|"},
             {"in.png old.png gray --format jpg", "says its format"},
             {"in.png old.png --steps-file missing.txt", "cannot read missing.txt: No such file"},
             {"- old.png gray </dev/null", "cannot read standard input: it is empty"},
             {"in.png old.png", "expected INPUT OUTPUT STEP"},
             {"in.png old.png gray --fast", "--fast"},
             {"in.png old.png gray --device 99", "there is no device '99'"},
             {"in.png old.png gray --device cpu --verify", "has no device"},
             {"in.png old.png gaussian:9 --memory 1000", "raise --memory"}}) {
        expectRefusal("oclfilter " + arguments, cause);
    }
}

TEST_F(ToolFailures, IncludeDamagedFiles) {
    for (const std::string name : {"cut.jpg", "cut.png", "cut.tif", "cut.webp", "cut.pgm"}) {
        noise(500, 2000).write_to_file(name.c_str());
        fs::resize_file(name, fs::file_size(name) * 9 / 10);
        expectRefusal("oclfilter --device cpu --memory 1MB " + name + " old.png sharpen",
                      "cannot read " + name);
    }
    photo().replicate(1, 3).write_to_file("pages.tif[page_height=64]");
    fs::resize_file("pages.tif", fs::file_size("pages.tif") / 2);
    expectRefusal("oclfilter pages.tif out.tif gray", "cannot read pages.tif");
    EXPECT_TRUE(succeeds("'cut.jpg[fail_on=none]' out.png sharpen")) << printed_;
}

TEST_F(ToolFailures, IncludeAFullDisk) {
    noise(500, 2000).write_to_file("noise.png");
    for (const std::string name :
         {"old.png", "noise.png", "out.jpg", "out.tif", "out.webp", "out.pgm"}) {
        expectRefusal(
            "ulimit -f 100; oclfilter --device cpu --memory 1MB noise.png " + name + " sharpen",
            "cannot write " + name);
        EXPECT_THAT(printed_, HasSubstr("File too large"));
    }
    // This one fits a write buffer, and so fails only as the file is closed.
    for (const std::string name : {"old.png", "out.jpg", "out.webp", "out.ppm"}) {
        expectRefusal(
            "(ulimit -f 0; oclfilter --device cpu in.png " + name + " gray 2>&1) | cat; false",
            "cannot write " + name);
    }
}

TEST_F(ToolFailures, IncludeSignals) {
    noise(3000, 3000).write_to_file("noise.tif");
    const std::string input = contentsOf("noise.tif");
    for (const int number : {SIGINT, SIGQUIT}) {
        const pid_t tool = fork();
        if (tool == 0) {
            std::signal(number, SIG_DFL);
            const rlimit noCore{};
            setrlimit(RLIMIT_CORE, &noCore);
            execl(TOOL, TOOL, "--device", "cpu", "noise.tif", "noise.tif", "bilateral:301,50,50",
                  nullptr);
            _exit(1);
        }
        int status = 0;
        while (filesIn(".").size() == 2) {
            ASSERT_EQ(waitpid(tool, &status, WNOHANG), 0);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        kill(tool, number);
        waitpid(tool, &status, 0);
        EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == number);
        EXPECT_THAT(filesIn("."), ElementsAre("in.png", "noise.tif"));
        EXPECT_TRUE(contentsOf("noise.tif") == input);
    }
}

TEST_F(ToolFailures, DoNotIncludeReplacingAnotherUsersFileOrALinkToNothing) {
    fs::create_symlink("later.png", "link.png");
    filtered("in.png", "link.png", "in");
    EXPECT_TRUE(fs::is_symlink("link.png") && fs::is_regular_file("later.png"));

    constexpr uid_t OTHER = 12345;
    if (chown("in.png", OTHER, OTHER) != 0) {
        GTEST_SKIP() << "Only root can give a file away";
    }
    fs::permissions("in.png", fs::perms::owner_read | fs::perms::owner_write);
    fs::last_write_time("in.png", fs::last_write_time("later.png") - std::chrono::hours(1));
    filtered("in.png", "in.png", "gray");
    struct stat file {};
    ASSERT_EQ(stat("in.png", &file), 0);
    EXPECT_THAT(std::vector({file.st_uid, file.st_gid, file.st_mode & 0777U}),
                ElementsAre(OTHER, OTHER, 0600));
    EXPECT_GE(fs::last_write_time("in.png"), fs::last_write_time("later.png"));
}

TEST_F(ToolFailures, DoNotIncludeReplacingTheInputThroughALink) {
    const auto secret = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions("in.png", secret);
    fs::create_symlink("in.png", "link.png");
    filtered("in.png", "link.png", "'white - in'");
    EXPECT_EQ(difference(VImage::new_from_file("in.png"), photo().invert()), 0);
    EXPECT_EQ(fs::status("in.png").permissions(), secret);
}

TEST_F(ToolFailures, DoNotStopABatchOrLetItOverwrite) {
    fs::create_directory("other");
    photo().invert().write_to_file("other/in.png");
    photo().write_to_file("last.tif");
    EXPECT_FALSE(
        succeeds("--out-dir new/soft --steps 'abs abs' in.png missing.png other/in.png last.tif"));
    EXPECT_THAT(printed_, HasSubstr("cannot read missing.png"));
    EXPECT_THAT(printed_, HasSubstr("new/soft/in.png is already the result of in.png"));
    EXPECT_THAT(filesIn("new/soft"), ElementsAre("in.png", "last.tif"));
    EXPECT_EQ(difference(VImage::new_from_file("new/soft/in.png"), photo()), 0);

    EXPECT_TRUE(succeeds("--out-dir web --format 'jpg[Q=90]' --steps gray in.png last.tif"))
        << printed_;
    EXPECT_THAT(filesIn("web"), ElementsAre("in.jpg", "last.jpg"));
    expectRefusal("oclfilter --out-dir other/.. --steps gray in.png", "is an input");
    expectRefusal("oclfilter --out-dir none --steps 'gray blurr:3' in.png last.tif", "step 2");
}

}  // namespace
}  // namespace oclfilter::test
