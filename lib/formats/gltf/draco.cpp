#include "formats/gltf/draco.h"

#include "formats/gltf/draco_guard.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <array>
#include <cstring>
#include <new>

namespace {

constexpr uint64_t MAX_TRIANGLES_PER_BYTE = 4096;
constexpr int MAX_ATTRIBUTES = 32;
constexpr int MAX_COMPONENTS = 128;
constexpr uint16_t VERSION_2_2 = 0x0202;

struct declared_counts {
    uint32_t triangles = 0;
    uint32_t vertices = 0;
    uint8_t attributes = 0;
};

/* Each reads from a copy of the buffer, which stands at the start of the connectivity. */
bool peek(const draco::MeshEdgebreakerDecoder &decoder, draco::DecoderBuffer buffer,
          declared_counts &counts) {
    uint32_t new_vertices = 0;
    return (decoder.bitstream_version() >= VERSION_2_2 ||
            draco::DecodeVarint(&new_vertices, &buffer)) &&
           draco::DecodeVarint(&counts.vertices, &buffer) &&
           draco::DecodeVarint(&counts.triangles, &buffer) && buffer.Decode(&counts.attributes);
}

bool peek(const draco::MeshSequentialDecoder &decoder, draco::DecoderBuffer buffer,
          declared_counts &counts) {
    if (decoder.bitstream_version() < VERSION_2_2) {
        return buffer.Decode(&counts.triangles) && buffer.Decode(&counts.vertices);
    }
    return draco::DecodeVarint(&counts.triangles, &buffer) &&
           draco::DecodeVarint(&counts.vertices, &buffer);
}

/* Draco allocates for whatever counts a stream declares, so this looks at them just before. */
template <typename Decoder> class bounded_decoder : public Decoder {
  public:
    explicit bounded_decoder(const sv_draco_request &request) : request_(request) {
    }

    sv_draco_result decode(draco::Mesh &mesh) {
        draco::DecoderBuffer input;
        input.Init(request_.bytes, request_.size);
        const draco::DecoderOptions defaults;
        if (this->Decode(defaults, &input, &mesh).ok()) {
            return SV_DRACO_OK;
        }
        return oversized_ ? SV_DRACO_OVERSIZED : SV_DRACO_DAMAGED;
    }

  protected:
    bool DecodeConnectivity() override {
        declared_counts counts;
        if (!peek(*this, *this->buffer(), counts)) {
            return false;
        }
        const uint64_t most = MAX_TRIANGLES_PER_BYTE * request_.size;
        oversized_ = counts.triangles > request_.max_triangles || counts.triangles > most ||
                     counts.vertices > request_.max_vertices || counts.vertices > most ||
                     counts.attributes > MAX_ATTRIBUTES;
        return !oversized_ && Decoder::DecodeConnectivity();
    }

    bool CreateAttributesDecoder(int32_t index) override {
        oversized_ = index >= MAX_ATTRIBUTES;
        return !oversized_ && Decoder::CreateAttributesDecoder(index);
    }

    bool DecodeAllAttributes() override {
        const draco::PointCloud &points = *this->point_cloud();
        int64_t components = 0;
        for (int32_t i = 0; i < points.num_attributes(); i++) {
            components += points.attribute(i)->num_components();
        }
        oversized_ = points.num_attributes() > MAX_ATTRIBUTES || components > MAX_COMPONENTS;
        return !oversized_ && sv_draco_guard_uv_prediction(*this) && Decoder::DecodeAllAttributes();
    }

  private:
    const sv_draco_request &request_;
    bool oversized_ = false;
};

sv_draco_result decode_mesh(const sv_draco_request &request, draco::Mesh &mesh) {
    draco::DecoderBuffer buffer;
    buffer.Init(request.bytes, request.size);
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) {
        return SV_DRACO_DAMAGED;
    }
    if (header.version_major != draco::kDracoMeshBitstreamVersionMajor ||
        header.version_minor > draco::kDracoMeshBitstreamVersionMinor) {
        return SV_DRACO_UNKNOWN_VERSION;
    }
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
        return bounded_decoder<draco::MeshEdgebreakerDecoder>(request).decode(mesh);
    }
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        return bounded_decoder<draco::MeshSequentialDecoder>(request).decode(mesh);
    }
    return SV_DRACO_DAMAGED;
}

char *allocate_words(const sv_draco_request &request, size_t count) {
    void *memory = request.allocate(request.context, count * sizeof(uint32_t));
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return static_cast<char *>(memory);
}

char *put_word(char *at, uint32_t word) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        *at++ = static_cast<char>(word >> shift);
    }
    return at;
}

/* The glTF accessor says whether to normalise. Older Draco has no set_normalized. */
void drop_normalization(draco::PointAttribute &attribute) {
    attribute.GeometryAttribute::Init(attribute.attribute_type(), attribute.buffer(),
                                      attribute.num_components(), attribute.data_type(), false,
                                      attribute.byte_stride(), attribute.byte_offset());
}

/* Null when the stream lacks the attribute, or some of its values. */
const char *copy_attribute(const sv_draco_request &request, draco::Mesh &mesh, uint32_t id,
                           uint8_t width) {
    const int32_t place = mesh.GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = place >= 0 ? mesh.attribute(place) : nullptr;
    if (attribute == nullptr || attribute->num_components() != width ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh.num_points())) {
        return nullptr;
    }
    drop_normalization(*attribute);
    char *start = allocate_words(request, size_t{mesh.num_points()} * width);
    char *at = start;
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex index = attribute->mapped_index(point);
        std::array<float, 4> values{};
        if (index.value() >= attribute->size() ||
            !attribute->ConvertValue(index, static_cast<int8_t>(width), values.data())) {
            return nullptr;
        }
        for (size_t i = 0; i < width; i++) {
            uint32_t word = 0;
            std::memcpy(&word, &values[i], sizeof word);
            at = put_word(at, word);
        }
    }
    return start;
}

const char *copy_indices(const sv_draco_request &request, const draco::Mesh &mesh) {
    char *start = allocate_words(request, size_t{mesh.num_faces()} * 3);
    char *at = start;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex &point : mesh.face(face)) {
            at = put_word(at, point.value());
        }
    }
    return start;
}

} // namespace

sv_draco_result sv_draco_decode(const sv_draco_request *request, sv_draco_mesh *mesh) {
    try {
        draco::Mesh decoded;
        const sv_draco_result result = decode_mesh(*request, decoded);
        if (result != SV_DRACO_OK) {
            return result;
        }
        mesh->vertex_count = decoded.num_points();
        mesh->triangle_count = decoded.num_faces();
        for (size_t i = 0; i < request->attribute_count; i++) {
            sv_draco_attribute &attribute = request->attributes[i];
            attribute.values = copy_attribute(*request, decoded, attribute.id, attribute.width);
            if (attribute.values == nullptr) {
                return SV_DRACO_DAMAGED;
            }
        }
        mesh->indices = copy_indices(*request, decoded);
        return SV_DRACO_OK;
    } catch (const std::bad_alloc &) {
        return SV_DRACO_OUT_OF_MEMORY;
    } catch (...) {
        return SV_DRACO_DAMAGED;
    }
}
