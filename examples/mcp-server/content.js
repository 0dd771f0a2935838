/** One green pixel. */
export const png =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgWMAAAAFEAKH5ZOq+AAAAAElFTkSuQmCC';

/** Two samples of silence. */
const wav = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==';

export const image = { type: 'image', mimeType: 'image/png', data: png };
export const audio = { type: 'audio', mimeType: 'audio/wav', data: wav };
export const text = (words) => ({ type: 'text', text: words });
export const embedded = (uri, mimeType, words) => ({
  type: 'resource',
  resource: { uri, mimeType, text: words },
});

/** A tool result that is one piece of text. */
export const say = (words) => ({ content: [text(words)] });
