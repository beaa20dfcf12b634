#include "pixels/images.hpp"

namespace oclfilter {

using vips::VImage;

bool hasField(const VImage& image, const char* field) {
    return image.get_typeof(field) != 0;
}

int fieldOr(const VImage& image, const char* field, int ifAbsent) {
    return hasField(image, field) ? image.get_int(field) : ifAbsent;
}

std::string blobOf(const VImage& image, const char* field) {
    size_t size = 0;
    const void* bytes = hasField(image, field) ? image.get_blob(field, &size) : "";
    return {static_cast<const char*>(bytes), size};
}

void setBlob(VImage& image, const char* field, const std::string& bytes) {
    if (bytes.empty()) {
        image.remove(field);
    } else {
        vips_image_set_blob_copy(image.get_image(), field, bytes.data(), bytes.size());
    }
}

std::vector<std::string> fieldsOf(const VImage& image) {
    char** names = vips_image_get_fields(image.get_image());
    std::vector<std::string> fields(names, names + g_strv_length(names));
    g_strfreev(names);
    return fields;
}

std::string loaderOf(const VImage& image) {
    return hasField(image, VIPS_META_LOADER) ? image.get_string(VIPS_META_LOADER) : "";
}

VImage labelled(const VImage& image, VipsInterpretation interpretation) {
    return image.copy(VImage::option()->set("interpretation", interpretation));
}

VImage imageOfRows(cv::Size size, int bands, VipsBandFormat format,
                   std::function<void(int, VipsPel*)> fill) {
    using Fill = decltype(fill);
    const VImage image(vips_image_new());
    auto* owned = new Fill(std::move(fill));
    g_object_set_data_full(G_OBJECT(image.get_image()), "fill", owned,
                           [](void* function) { delete static_cast<Fill*>(function); });
    const auto generate = [](VipsRegion* region, void*, void* function, void*, gboolean*) {
        try {
            for (int y = region->valid.top; y < VIPS_RECT_BOTTOM(&region->valid); ++y) {
                (*static_cast<Fill*>(function))(y, VIPS_REGION_ADDR(region, 0, y));
            }
            return 0;
        } catch (const std::exception& error) {
            vips_error("oclfilter", "%s", error.what());
            return -1;
        }
    };
    vips_image_init_fields(image.get_image(), size.width, size.height, bands, format,
                           VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
    if (vips_image_pipelinev(image.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
        vips_image_generate(image.get_image(), nullptr, generate, nullptr, owned, nullptr) != 0) {
        throw vips::VError();
    }
    // libvips does this after its own decoders too. Its threads then ask for whole rows, in turn
    // and in order.
    return image.sequential(VImage::option()->set("tile_height", 16)).copy();
}

}  // namespace oclfilter
