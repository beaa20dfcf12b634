// Draws the pictures of the recipes, the jobs and the tutorial: each input beside its result.

#include "recipes.hpp"

#include <filesystem>
#include <iostream>

#include "jobs.hpp"
#include "picture.hpp"
#include "scenes.hpp"

namespace {

using cv::oclfilters::Pipeline;

/// As BGR bytes, with NaN in black and a chequerboard behind alpha.
cv::Mat shown(const cv::Mat& image) {
    const char* text = image.channels() == 1   ? "merge(in, in, in)"
                       : image.channels() == 3 ? "in"
                                               : R"(
        square = floor(col / 12) + floor(row / 12)
        behind = select(square % 2 == 0, 255, 215)
        behind + (merge(in[0], in[1], in[2]) - behind) * in[3] / 255)";
    cv::Mat bytes;
    Pipeline::parse(text).apply(image, bytes, CV_8U);
    return bytes;
}

/// Side by side, and each as high as the other.
void saveStrip(const std::filesystem::path& path, std::vector<cv::Mat> images) {
    for (cv::Mat& image : images) {
        Pipeline::parse("scale(in, 150 / height(in), INTER_CUBIC_AA)").apply(shown(image), image);
    }
    Picture strip;
    cv::hconcat(images, strip.pixels);
    strip.write(path, strip.pixels);
}

void saveJobs(const std::filesystem::path& folder) {
    std::vector<cv::Mat> results;
    const auto run = [&](const char* job, const std::vector<cv::Mat>& inputs) {
        Pipeline::parse(job).apply(inputs, results);
        return inputs.front();
    };
    const cv::Mat page = run(jobs::SCANNER, scenes::page({1920, 1080}));
    saveStrip(folder / "scanner.jpg", {page, results[0]});
    run(jobs::VIDEO, scenes::frame({1920, 1080}));
    cv::Mat blob;
    cv::merge(std::vector{results[2], results[1], results[0]}, blob);
    saveStrip(folder / "video.jpg", {results[3], blob * 255, results[4]});
    const cv::Mat photo = run(jobs::EDITOR, scenes::photo({1920, 1080}));
    saveStrip(folder / "editor.jpg", {photo / 257, results[1]});
    const cv::Mat slide = run(jobs::MICROSCOPY, scenes::slide({400, 300}));
    saveStrip(folder / "microscopy.jpg", {slide / 257, results[0], results[1]});
}

void saveTutorial(const std::filesystem::path& folder) {
    const cv::Mat photo = scenes::page({960, 540}).front();
    Picture().write(folder / "page.jpg", photo);
    cv::Mat scan;
    Pipeline::parse("page = u8(gray(in));  threshold(page, otsu(page))").apply(photo, scan);
    saveStrip(folder / "page_threshold.jpg", {photo, scan});

    std::vector<cv::Mat> steps;
    Pipeline::parse(R"(
        page = u8(gray(in))
        light = u8(resizeLike(median(u8(scale(page, 1/8, INTER_AREA)), 21), page))
        page, light, 255 * page / max(light, 1))")
        .apply(photo, steps);
    saveStrip(folder / "page_light.jpg", steps);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::cerr << "usage: " << argv[0] << " OUTPUT_FOLDER\n";
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    std::filesystem::create_directories(folder);
    const auto save = [&](const std::string& name, const Pipeline& recipe,
                          const std::vector<cv::Mat>& inputs) {
        cv::Mat result;
        recipe.apply(inputs, result);
        Picture pair;
        cv::hconcat(shown(inputs.front()), shown(result), pair.pixels);
        pair.write(folder / (name + ".jpg"), pair.pixels);
    };

    cv::Mat chart;
    cv::resize(drawChart(), chart, {320, 180}, 0, 0, cv::INTER_AREA);
    cv::Mat disc = cv::Mat::zeros(chart.size(), CV_8U);
    cv::circle(disc, {190, 100}, 70, 255, cv::FILLED);
    cv::Mat noise(chart.size(), CV_16SC3);
    cv::randn(noise, cv::Scalar::all(0), cv::Scalar::all(12));
    const auto made = [&](const char* text, int depth) {
        cv::Mat image;
        Pipeline::parse(text).apply(std::vector{chart, disc, noise}, image, depth);
        return image;
    };

    save("emboss", Pipeline::parse(recipes::EMBOSS), {chart});
    save("sepia", Pipeline::parse(recipes::SEPIA), {chart});
    save("difference_of_gaussians", Pipeline::parse(recipes::DIFFERENCE_OF_GAUSSIANS), {chart});
    save("local_contrast", Pipeline::parse(recipes::LOCAL_CONTRAST),
         {made("in * (col + 20) / 400", CV_8U)});
    save("kuwahara", Pipeline(recipes::kuwahara(recipes::Expr::input(), 3)),
         {made("in + in2", CV_8U)});
    save("blur_inside_mask", Pipeline::parse(recipes::BLUR_INSIDE_MASK), {chart, disc});
    save("blur_skipping_nans", Pipeline::parse(recipes::BLUR_SKIPPING_NANS),
         {made("select(in2[0] > 8, 0 / 0, in)", CV_32F)});
    save("blur_with_alpha", Pipeline::parse(recipes::BLUR_WITH_ALPHA),
         {made("merge(select(in1, in, merge(0, 255, 0)), in1)", CV_8U)});

    const cv::Mat other = made("255 - in", CV_8U);
    save("pyramid_blend", Pipeline::parse(recipes::PYRAMID_BLEND),
         {chart, other, made("255 * (col < 160)", CV_8U)});
    Pipeline letterbox = Pipeline::parse(recipes::LETTERBOX);
    letterbox.set("side", chart.rows);
    save("letterbox", letterbox, {chart});
    saveJobs(folder);
    saveTutorial(folder);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
