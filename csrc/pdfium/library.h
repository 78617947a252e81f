// Our private copies of PDFium: the functions that we call, and the lock that every call needs.
//
// The pypdfium2 wheel that it comes from has no headers, so the prototypes are declared here.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>

#include "common/geometry.h"

namespace edgelayout::pdfium {

using Handle = void*;

struct Rect {
  float left, top, right, bottom;
  // In PDF's own space, where y grows upwards.
  Box box() const { return Box::around({left, top}) | Box::around({right, bottom}); }
};

struct Quad {
  Point corners[4];
  Box box() const {
    Box all = Box::none();
    for (const Point& corner : corners) all |= Box::around(corner);
    return all;
  }
};

enum ObjectType { kTextObject = 1, kPathObject, kImageObject, kShadingObject, kFormObject };

struct FileWrite {
  int version;
  int (*write)(FileWrite* self, const void* data, unsigned long size);
};

struct FileAccess {
  unsigned long size;
  int (*read)(void* context, unsigned long offset, unsigned char* out, unsigned long count);
  void* context;
};

struct UnsupportedHandler {
  int version;
  void (*notify)(UnsupportedHandler* self, int feature);
};

#define EDGELAYOUT_PDFIUM_FUNCTIONS(F)                                                                    \
  F(void, FPDF_InitLibrary, ())                                                                           \
  F(unsigned long, FPDF_GetLastError, ())                                                                 \
  F(Handle, FPDF_LoadCustomDocument, (FileAccess*, const char*))                                          \
  F(int, FSDK_SetUnSpObjProcessHandler, (UnsupportedHandler*))                                            \
  F(int, FPDF_GetFormType, (Handle))                                                                      \
  F(int, FPDF_GetPageSizeByIndex, (Handle, int, double*, double*))                                        \
  F(Handle, FPDF_CreateNewDocument, ())                                                                   \
  F(int, FPDF_ImportPagesByIndex, (Handle, Handle, const int*, unsigned long, int))                       \
  F(int, FPDF_SaveAsCopy, (Handle, FileWrite*, unsigned long))                                            \
  F(void, FPDF_CloseDocument, (Handle))                                                                   \
  F(int, FPDF_GetPageCount, (Handle))                                                                     \
  F(Handle, FPDF_LoadPage, (Handle, int))                                                                 \
  F(void, FPDF_ClosePage, (Handle))                                                                       \
  F(int, FPDF_GetPageBoundingBox, (Handle, Rect*))                                                        \
  F(int, FPDFPage_GetRotation, (Handle))                                                                  \
  F(int, FPDFPage_CountObjects, (Handle))                                                                 \
  F(Handle, FPDFPage_GetObject, (Handle, int))                                                            \
  F(int, FPDFFormObj_CountObjects, (Handle))                                                              \
  F(Handle, FPDFFormObj_GetObject, (Handle, unsigned long))                                               \
  F(Handle, FPDFPageObj_CreateTextObj, (Handle, Handle, float))                                           \
  F(void, FPDFPageObj_Destroy, (Handle))                                                                  \
  F(int, FPDFPageObj_GetType, (Handle))                                                                   \
  F(int, FPDFPageObj_GetBounds, (Handle, float*, float*, float*, float*))                                 \
  F(int, FPDFPageObj_GetMatrix, (Handle, Matrix*))                                                        \
  F(int, FPDFPageObj_TransformF, (Handle, const Matrix*))                                                 \
  F(int, FPDFPageObj_GetFillColor, (Handle, unsigned*, unsigned*, unsigned*, unsigned*))                  \
  F(int, FPDFPageObj_GetStrokeColor, (Handle, unsigned*, unsigned*, unsigned*, unsigned*))                \
  F(int, FPDFPageObj_SetIsActive, (Handle, int))                                                          \
  F(int, FPDFPageObj_GetIsActive, (Handle, int*))                                                         \
  F(int, FPDFPageObj_GetStrokeWidth, (Handle, float*))                                                    \
  F(int, FPDFImageObj_GetImagePixelSize, (Handle, unsigned*, unsigned*))                                  \
  F(unsigned long, FPDFImageObj_GetImageDataRaw, (Handle, void*, unsigned long))                          \
  F(Handle, FPDFPageObj_GetClipPath, (Handle))                                                            \
  F(int, FPDFPageObj_CountMarks, (Handle))                                                                \
  F(Handle, FPDFPageObj_GetMark, (Handle, unsigned long))                                                 \
  F(int, FPDFPageObjMark_GetName, (Handle, char16_t*, unsigned long, unsigned long*))                     \
  F(int, FPDFPageObjMark_GetParamBlobValue, (Handle, const char*, void*, unsigned long, unsigned long*))  \
  F(int, FPDFPageObjMark_SetBlobParam, (Handle, Handle, Handle, const char*, const void*, unsigned long)) \
  F(int, FPDFPageObjMark_RemoveParam, (Handle, Handle, const char*))                                      \
  F(int, FPDFAnnot_HasKey, (Handle, const char*))                                                         \
  F(int, FPDFPageObj_HasTransparency, (Handle))                                                           \
  F(int, FPDFClipPath_CountPaths, (Handle))                                                               \
  F(int, FPDFClipPath_CountPathSegments, (Handle, int))                                                   \
  F(Handle, FPDFClipPath_GetPathSegment, (Handle, int, int))                                              \
  F(int, FPDFPath_CountSegments, (Handle))                                                                \
  F(Handle, FPDFPath_GetPathSegment, (Handle, int))                                                       \
  F(int, FPDFPath_GetDrawMode, (Handle, int*, int*))                                                      \
  F(int, FPDFPathSegment_GetPoint, (Handle, float*, float*))                                              \
  F(int, FPDFPathSegment_GetType, (Handle))                                                               \
  F(int, FPDFTextObj_GetFontSize, (Handle, float*))                                                       \
  F(int, FPDFTextObj_GetTextRenderMode, (Handle))                                                         \
  F(Handle, FPDFTextObj_GetFont, (Handle))                                                                \
  F(size_t, FPDFFont_GetBaseFontName, (Handle, char*, size_t))                                            \
  F(size_t, FPDFFont_GetFamilyName, (Handle, char*, size_t))                                              \
  F(int, FPDFFont_GetGlyphWidth, (Handle, uint32_t, float, float*))                                       \
  F(int, FPDFFont_GetAscent, (Handle, float, float*))                                                     \
  F(int, FPDFFont_GetDescent, (Handle, float, float*))                                                    \
  F(int, FPDFFont_GetFlags, (Handle))                                                                     \
  F(int, FPDFFont_GetIsEmbedded, (Handle))                                                                \
  F(int, FPDFFont_GetFontData, (Handle, void*, size_t, size_t*))                                          \
  F(Handle, FPDFText_LoadPage, (Handle))                                                                  \
  F(void, FPDFText_ClosePage, (Handle))                                                                   \
  F(int, FPDFText_CountChars, (Handle))                                                                   \
  F(unsigned, FPDFText_GetUnicode, (Handle, int))                                                         \
  F(Handle, FPDFText_GetTextObject, (Handle, int))                                                        \
  F(int, FPDFText_IsGenerated, (Handle, int))                                                             \
  F(int, FPDFText_IsHyphen, (Handle, int))                                                                \
  F(int, FPDFText_HasUnicodeMapError, (Handle, int))                                                      \
  F(int, FPDFText_GetMatrix, (Handle, int, Matrix*))                                                      \
  F(int, FPDFText_GetLooseCharBox, (Handle, int, Rect*))                                                  \
  F(int, FPDFText_GetCharBox, (Handle, int, double*, double*, double*, double*))                          \
  F(int, FPDFText_GetCharOrigin, (Handle, int, double*, double*))                                         \
  F(int, FPDFPage_GetAnnotCount, (Handle))                                                                \
  F(Handle, FPDFPage_GetAnnot, (Handle, int))                                                             \
  F(void, FPDFPage_CloseAnnot, (Handle))                                                                  \
  F(int, FPDFAnnot_GetSubtype, (Handle))                                                                  \
  F(int, FPDFAnnot_GetFlags, (Handle))                                                                    \
  F(int, FPDFAnnot_SetFlags, (Handle, int))                                                               \
  F(int, FPDFAnnot_SetAP, (Handle, int, const char16_t*))                                                 \
  F(int, FPDFAnnot_GetObjectCount, (Handle))                                                              \
  F(Handle, FPDFAnnot_GetObject, (Handle, int))                                                           \
  F(int, FPDFAnnot_GetAttachmentPoints, (Handle, size_t, Quad*))                                          \
  F(int, FPDFAnnot_GetRect, (Handle, Rect*))                                                              \
  F(int, FPDFAnnot_GetNumberValue, (Handle, const char*, float*))                                         \
  F(unsigned long, FPDFAnnot_GetStringValue, (Handle, const char*, char16_t*, unsigned long))             \
  F(int, FPDFAnnot_GetFormFieldType, (Handle, Handle))                                                    \
  F(int, FPDFAnnot_GetFormFieldFlags, (Handle, Handle))                                                   \
  F(unsigned long, FPDFAnnot_GetFormFieldValue, (Handle, Handle, char16_t*, unsigned long))               \
  F(int, FPDFAnnot_GetOptionCount, (Handle, Handle))                                                      \
  F(int, FPDFAnnot_IsOptionSelected, (Handle, Handle, int))                                               \
  F(unsigned long, FPDFAnnot_GetOptionLabel, (Handle, Handle, int, char16_t*, unsigned long))             \
  F(Handle, FPDFDOC_InitFormFillEnvironment, (Handle, void*))                                             \
  F(void, FPDFDOC_ExitFormFillEnvironment, (Handle))                                                      \
  F(void, FORM_OnAfterLoadPage, (Handle, Handle))                                                         \
  F(void, FORM_OnBeforeClosePage, (Handle, Handle))                                                       \
  F(void, FPDF_FFLDraw, (Handle, Handle, Handle, int, int, int, int, int, int))                           \
  F(int, FPDFCatalog_IsTagged, (Handle))                                                                  \
  F(int, FPDFLink_Enumerate, (Handle, int*, Handle*))                                                     \
  F(Handle, FPDFLink_GetAction, (Handle))                                                                 \
  F(int, FPDFLink_GetAnnotRect, (Handle, Rect*))                                                          \
  F(int, FPDFLink_GetQuadPoints, (Handle, int, Quad*))                                                    \
  F(unsigned long, FPDFAction_GetType, (Handle))                                                          \
  F(unsigned long, FPDFAction_GetURIPath, (Handle, Handle, void*, unsigned long))                         \
  F(Handle, FPDFBookmark_GetFirstChild, (Handle, Handle))                                                 \
  F(Handle, FPDFBookmark_GetNextSibling, (Handle, Handle))                                                \
  F(Handle, FPDFBookmark_GetDest, (Handle, Handle))                                                       \
  F(unsigned long, FPDFBookmark_GetTitle, (Handle, char16_t*, unsigned long))                             \
  F(int, FPDFDest_GetDestPageIndex, (Handle, Handle))                                                     \
  F(int, FPDFDest_GetLocationInPage, (Handle, int*, int*, int*, float*, float*, float*))                  \
  F(unsigned long, FPDFDest_GetView, (Handle, unsigned long*, float*))                                    \
  F(Handle, FPDFLink_GetDest, (Handle, Handle))                                                           \
  F(Handle, FPDFBookmark_GetAction, (Handle))                                                             \
  F(unsigned long, FPDF_GetMetaText, (Handle, const char*, char16_t*, unsigned long))                     \
  F(unsigned long, FPDF_GetPageLabel, (Handle, int, char16_t*, unsigned long))                            \
  F(unsigned long, FPDFCatalog_GetLanguage, (Handle, char16_t*, unsigned long))                           \
  F(Handle, FPDF_StructTree_GetForPage, (Handle))                                                         \
  F(void, FPDF_StructTree_Close, (Handle))                                                                \
  F(int, FPDF_StructTree_CountChildren, (Handle))                                                         \
  F(Handle, FPDF_StructTree_GetChildAtIndex, (Handle, int))                                               \
  F(unsigned long, FPDF_StructElement_GetType, (Handle, char16_t*, unsigned long))                        \
  F(int, FPDF_StructElement_CountChildren, (Handle))                                                      \
  F(Handle, FPDF_StructElement_GetChildAtIndex, (Handle, int))                                            \
  F(int, FPDF_StructElement_GetChildMarkedContentID, (Handle, int))                                       \
  F(unsigned long, FPDF_StructElement_GetAltText, (Handle, char16_t*, unsigned long))                     \
  F(int, FPDF_StructElement_GetAttributeCount, (Handle))                                                  \
  F(Handle, FPDF_StructElement_GetAttributeAtIndex, (Handle, int))                                        \
  F(Handle, FPDF_StructElement_Attr_GetValue, (Handle, const char*))                                      \
  F(int, FPDF_StructElement_Attr_GetNumberValue, (Handle, float*))                                        \
  F(int, FPDFPageObj_GetMarkedContentID, (Handle))                                                        \
  F(Handle, FPDFBitmap_CreateEx, (int, int, int, void*, int))                                             \
  F(void, FPDFBitmap_Destroy, (Handle))                                                                   \
  F(void, FPDF_RenderPageBitmapWithMatrix, (Handle, Handle, const Matrix*, const Rect*, int))

// One copy of PDFium in memory. It is not thread-safe, even across documents, but copies share nothing.
class Library {
 public:
  // The copy in that file, which is loaded and started the first time. It is never destroyed, since a daemon thread may
  // still be reading a page while the process exits.
  static Library& load(const std::filesystem::path& path);

  // Makes this the copy that the thread's calls go to. Never wait for the GIL while holding it.
  std::unique_lock<std::mutex> lock();

#define EDGELAYOUT_DECLARE(result, name, arguments) result(*name) arguments;
  EDGELAYOUT_PDFIUM_FUNCTIONS(EDGELAYOUT_DECLARE)
#undef EDGELAYOUT_DECLARE

 private:
  std::mutex mutex_;
  friend struct Registry;
};

inline thread_local constinit Library* locked_library = nullptr;

template <auto member>
struct Forward;
template <class Result, class... Arguments, Result (*Library::*member)(Arguments...)>
struct Forward<member> {
  static Result call(Arguments... arguments) { return (locked_library->*member)(arguments...); }
};

// Each function goes by its usual name.
#define EDGELAYOUT_FORWARD(result, name, arguments) inline constexpr auto name = Forward<&Library::name>::call;
EDGELAYOUT_PDFIUM_FUNCTIONS(EDGELAYOUT_FORWARD)
#undef EDGELAYOUT_FORWARD

// A handle with the function that closes it. The lock must be held when it goes.
using Owned = std::unique_ptr<void, void (*)(Handle)>;

}  // namespace edgelayout::pdfium
