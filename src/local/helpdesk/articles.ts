export interface LocalTranslation {
  locale: string;
  title: string;
  html: string;
  isDraft?: boolean;
}

/** Its own language is English. */
export interface LocalArticle extends Omit<LocalTranslation, "locale"> {
  id: number;
  updatedAt?: string;
  isRestricted?: boolean;
  translations?: LocalTranslation[];
}
