#include <string.h>
#include <tileway/files.h>

int main(void) {
    const char *text = "<map orientation='orthogonal' width='2' height='1' tilewidth='8' "
                       "tileheight='8'><layer name='Collision' width='2' height='1'>"
                       "<data encoding='csv'>0,0</data></layer></map>";
    tw_document document;
    if (tw_read_file(&(tw_file){NULL, text, strlen(text)}, NULL, &document, NULL) != TW_OK)
        return 1;
    int width = document.map.width;
    tw_document_release(&document);
    return width == 2 ? 0 : 1;
}
