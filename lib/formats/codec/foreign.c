/* Well-known files that cannot be read, refused by name. */
#include "formats/codec/codec.h"
#include "formats/text/scanner.h"
#include "geometry/base/fail.h"

enum {
    SEARCHED_SIZE = 4096
};

typedef struct foreign_format {
    size_t offset;
    sv_span signature;
    const char *clue; /* must also stand near the start, unless NULL */
    const char *name;
    const char *fix;
} foreign_format;

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }

static const char EXPORT[] = "export it as GLB, OBJ, PLY or STL";
static const char BLENDER[] = "in Blender, choose File > Export > glTF 2.0 and send the GLB";
static const char TESSELLATE[] = "export it from the CAD program as a mesh: STL, OBJ or GLB";
static const char UNPACK[] = "unpack it and send the mesh file inside";
static const char SEND_MESH[] = "send the mesh itself, as GLB, OBJ, PLY or STL";
static const char TRIANGULATE[] = "build a surface from it, and export that as PLY, OBJ or GLB";

/* The first match holds, so a row with a clue stands before the same signature without. */
static const foreign_format FOREIGN[] = {
    {0, BYTES("Kaydara FBX Binary"), NULL, "a binary FBX file", EXPORT},
    {0, BYTES("; FBX"), NULL, "a text FBX file", EXPORT},
    {0, BYTES(";"), "FBXHeaderExtension", "a text FBX file", EXPORT},
    {0, BYTES("FBXHeaderExtension"), NULL, "a text FBX file", EXPORT},
    {0, BYTES("#usda "), NULL, "a USD file (USDA)", EXPORT},
    {0, BYTES("PXR-USDC"), NULL, "a USD file (USDC)", EXPORT},
    {0, BYTES("PK\3\4"), ".usd", "a USDZ file", EXPORT},
    {0, BYTES("PK\3\4"), "3D/", "a 3MF file (a ZIP archive)", EXPORT},
    {0, BYTES("PK\3\4"), NULL, "a ZIP archive",
     "unpack it and send the mesh file inside, or, if it is a 3MF or a project file, export it as "
     "GLB, OBJ, PLY or STL"},
    {0, BYTES("PK\5\6"), NULL, "an empty ZIP archive", SEND_MESH},
    {0, BYTES("BLENDER"), NULL, "a Blender project (.blend)", BLENDER},
    {0, BYTES("\x28\xB5\x2F\xFD"), NULL,
     "a compressed Blender project (.blend) or other Zstandard data",
     "export it as GLB, or unpack it and send the mesh file inside"},
    {0, BYTES("\x1F\x8B"), NULL, "gzip data",
     "unpack it, or send it with \"Content-Encoding: gzip\"; if it is a compressed Blender project "
     "(.blend), export it as GLB"},
    {0, BYTES("7z\xBC\xAF"), NULL, "a 7z archive", UNPACK},
    {0, BYTES("Rar!\x1A"), NULL, "a RAR archive", UNPACK},
    {0,
     BYTES("\xFD"
           "7zXZ"),
     NULL, "an xz archive", UNPACK},
    {0, BYTES("BZh"), "1AY&SY", "a bzip2 archive", UNPACK},
    {257, BYTES("ustar\0"), NULL, "a tar archive", UNPACK},
    {257, BYTES("ustar  \0"), NULL, "a tar archive", UNPACK},
    {0, BYTES("<"), "<COLLADA", "a COLLADA file (.dae)", EXPORT},
    {0, BYTES("<"), "<X3D", "an X3D file", EXPORT},
    {0, BYTES("<"), "<amf", "an AMF file", EXPORT},
    {0, BYTES("<"), "<VTKFile", "a VTK file", EXPORT},
    {0, BYTES("<"), "<svg", "an SVG drawing", TRIANGULATE},
    {0, BYTES("<"), "<html", "a web page (HTML)",
     "download the raw mesh file, not the page that shows it"},
    {0, BYTES("<?xml"), NULL, "an XML document", EXPORT},
    {0, BYTES("#VRML"), NULL, "a VRML file", EXPORT},
    {0, BYTES("# vtk DataFile"), NULL, "a VTK file", EXPORT},
    {0, BYTES("//Maya ASCII"), NULL, "a Maya scene", EXPORT},
    {0, BYTES("FOR"), "MayaFOR", "a Maya scene", EXPORT},
    {0, BYTES("Ogawa"), NULL, "an Alembic file", EXPORT},
    {0, BYTES("DRACO"), NULL, "a bare Draco file (.drc)", "export it as GLB, which may use Draco"},
    {0, BYTES("%YAML"), "unity3d.com", "a Unity asset", "export the mesh as GLB, OBJ or JSON"},
    {0, BYTES("ISO-10303-21"), NULL, "a STEP or IFC file", TESSELLATE},
    {72, BYTES("S      1"), NULL, "an IGES file", TESSELLATE},
    {72, BYTES("S0000001"), NULL, "an IGES file", TESSELLATE},
    {0, BYTES("3D Geometry File Format"), NULL, "a Rhino model (.3dm)", TESSELLATE},
    {0, BYTES("AC10"), NULL, "a DWG drawing", TESSELLATE},
    {0, BYTES("AutoCAD Binary DXF"), NULL, "a DXF drawing", TESSELLATE},
    {0, BYTES("0"), "SECTION", "a DXF drawing", TESSELLATE},
    {0, BYTES("999"), "SECTION", "a DXF drawing", TESSELLATE},
    {0, BYTES("\xD0\xCF\x11\xE0"), NULL, "a 3ds Max, SolidWorks or Office document", EXPORT},
    {0, BYTES("LASF"), NULL, "a LAS point cloud", TRIANGULATE},
    {0, BYTES("ASTM-E57"), NULL, "an E57 point cloud", TRIANGULATE},
    {0, BYTES("# .PCD"), NULL, "a PCD point cloud", TRIANGULATE},
    {0, BYTES("\x89PNG"), NULL, "a PNG image", SEND_MESH},
    {0, BYTES("\xFF\xD8\xFF"), NULL, "a JPEG image", SEND_MESH},
    {0, BYTES("GIF8"), NULL, "a GIF image", SEND_MESH},
    {0, BYTES("RIFF"), "WEBP", "a WebP image", SEND_MESH},
    {0, BYTES("II*\0"), NULL, "a TIFF image", SEND_MESH},
    {0, BYTES("MM\0*"), NULL, "a TIFF image", SEND_MESH},
    {0, BYTES("%PDF-"), NULL, "a PDF document", SEND_MESH},
    {0, BYTES("{\\rtf"), NULL, "rich text (RTF)", "save it as plain text"},
    {0, BYTES("version https://git-lfs"), NULL, "a Git LFS pointer",
     "fetch the file itself with \"git lfs pull\""},
};

/* 3DS opens with two bytes, a length, and the chunk of its version or of its editor data. */
static bool is_3ds(sv_span bytes) {
    return bytes.size >= 8 && span_starts_with(bytes, "MM") &&
           (memcmp(bytes.start + 6, "\2\0", 2) == 0 || memcmp(bytes.start + 6, "==", 2) == 0);
}

static bool holds_at(sv_span content, size_t offset, sv_span wanted) {
    return content.size >= offset + wanted.size &&
           memcmp(content.start + offset, wanted.start, wanted.size) == 0;
}

static bool matches(const foreign_format *format, sv_span content) {
    if (!holds_at(content, format->offset, format->signature)) {
        return false;
    }
    for (size_t offset = 0; format->clue != NULL && offset < SEARCHED_SIZE; offset++) {
        if (holds_at(content, offset, span_of(format->clue))) {
            return true;
        }
    }
    return format->clue == NULL;
}

static sv_status refuse(const sv_source *source, const char *name, const char *fix) {
    return SV_FAIL(source->error, SV_UNKNOWN_FORMAT, "this is %s, which cannot be read; %s", name,
                   fix);
}

sv_status sv_refuse_foreign(const sv_source *source) {
    sv_scanner scanner = sv_scanner_start(source);
    sv_scan_line(&scanner);
    sv_span text = span_between(scanner.at, scanner.end);
    for (size_t i = 0; i < sizeof FOREIGN / sizeof *FOREIGN; i++) {
        if (matches(&FOREIGN[i], source->bytes) || matches(&FOREIGN[i], text)) {
            return refuse(source, FOREIGN[i].name, FOREIGN[i].fix);
        }
    }
    return is_3ds(source->bytes) ? refuse(source, "a 3DS file", EXPORT) : SV_OK;
}
