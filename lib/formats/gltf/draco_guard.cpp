#include "formats/gltf/draco_guard.h"

#include <draco/compression/attributes/sequential_attribute_decoders_controller.h>
#include <draco/compression/attributes/sequential_quantization_attribute_decoder.h>
#include <draco/compression/entropy/symbol_decoding.h>

#include <cstring>
#include <typeinfo>

namespace {

using controller = draco::SequentialAttributeDecodersController;
using decoder_list = std::vector<std::unique_ptr<draco::SequentialAttributeDecoder>>;

/* Draco has no hook for choosing an attribute's decoder. An explicit instantiation may name a
 * private member, which is standard C++ and stops compiling if the member changes. */
decoder_list &decoders_of(controller &owner);

template <decoder_list controller::*member> struct private_access {
    friend decoder_list &decoders_of(controller &owner) {
        return owner.*member;
    }
};
template struct private_access<&controller::sequential_decoders_>;

bool skip_values(draco::DecoderBuffer &buffer, size_t count, int width) {
    uint8_t is_compressed = 0;
    if (!buffer.Decode(&is_compressed)) {
        return false;
    }
    if (is_compressed != 0) {
        std::vector<uint32_t> values(count);
        return draco::DecodeSymbols(static_cast<uint32_t>(count), width, &buffer, values.data());
    }
    uint8_t value_size = 0;
    if (!buffer.Decode(&value_size)) {
        return false;
    }
    buffer.Advance(static_cast<int64_t>(count * value_size));
    return true;
}

/* Draco casts a byte of the file to an enum unchecked, so the value is read as a number. */
template <typename Enum> bool is_between(const Enum &value, int lowest, int highest) {
    std::underlying_type_t<Enum> number = 0;
    std::memcpy(&number, &value, sizeof number);
    return number >= lowest && number <= highest;
}

template <typename Decoder> class guarded_decoder : public Decoder {
  protected:
    std::unique_ptr<draco::PredictionSchemeTypedDecoderInterface<int32_t>>
    CreateIntPredictionScheme(draco::PredictionSchemeMethod method,
                              draco::PredictionSchemeTransformType transform) override {
        if (!is_between(method, draco::PREDICTION_NONE, draco::NUM_PREDICTION_SCHEMES - 1) ||
            !is_between(transform, draco::PREDICTION_TRANSFORM_NONE,
                        draco::PREDICTION_TRANSFORM_NORMAL_OCTAHEDRON_CANONICALIZED)) {
            is_unknown_ = true;
            return nullptr;
        }
        method_ = method;
        return Decoder::CreateIntPredictionScheme(method, transform);
    }

    bool DecodeIntegerValues(const std::vector<draco::PointIndex> &points,
                             draco::DecoderBuffer *buffer) override {
        /* The deprecated predictor is older than any bitstream that glTF allows. */
        if (is_unknown_ || method_ == draco::MESH_PREDICTION_TEX_COORDS_DEPRECATED ||
            (method_ == draco::MESH_PREDICTION_TEX_COORDS_PORTABLE &&
             !has_sound_count(*buffer, points.size()))) {
            return false;
        }
        return Decoder::DecodeIntegerValues(points, buffer);
    }

  private:
    /* The values are followed by a count of orientations, of which a point has at most one. */
    bool has_sound_count(draco::DecoderBuffer buffer, size_t point_count) const {
        const int width = this->GetNumValueComponents();
        uint32_t orientations = 0;
        return width == 2 && skip_values(buffer, 2 * point_count, width) &&
               buffer.Decode(&orientations) && orientations <= point_count;
    }

    draco::PredictionSchemeMethod method_ = draco::PREDICTION_NONE;
    bool is_unknown_ = false;
};

template <typename Decoder>
bool guard_if(std::unique_ptr<draco::SequentialAttributeDecoder> &slot,
              draco::PointCloudDecoder &owner) {
    const draco::SequentialAttributeDecoder &current = *slot;
    if (typeid(current) != typeid(Decoder)) {
        return true;
    }
    const int attribute = current.attribute_id();
    slot = std::make_unique<guarded_decoder<Decoder>>();
    return slot->Init(&owner, attribute);
}

} // namespace

bool sv_draco_guard_uv_prediction(draco::PointCloudDecoder &decoder) {
    for (int32_t i = 0; i < decoder.num_attributes_decoders(); i++) {
        const auto *group = dynamic_cast<const controller *>(decoder.attributes_decoder(i));
        if (group == nullptr) {
            return false;
        }
        for (auto &slot : decoders_of(const_cast<controller &>(*group))) {
            if (!guard_if<draco::SequentialIntegerAttributeDecoder>(slot, decoder) ||
                !guard_if<draco::SequentialQuantizationAttributeDecoder>(slot, decoder)) {
                return false;
            }
        }
    }
    return true;
}
